"""The protocol's other end, on Google's protobuf package. It shares nothing with throng, not even the .proto file.

usage: peer.py client HOST:PORT TOKEN   plays on a server, and fails if that breaks a rule
       peer.py server                   is a login server and a game server; prints their ports, then all that it hears
"""

import json
import math
import socket
import struct
import sys
import threading
import time

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory

# Fields from 50 up are unknown to throng. This peer knows none of throng's own, from 100 up.
MESSAGES = {
    "LoginRequest": {1: "string username", 2: "string password", 3: "bool new_account"},
    "LoginReply": {1: "bool ok", 2: "string token", 3: "string error", 50: "double karma"},
    "Hello": {1: "string token", 50: "string build"},
    "Input": {1: "float x", 2: "float z", 3: "bool run", 50: "sint64 frame"},
    "World": {1: "uint32 you", 2: "Player players", 3: "int64 sent", 4: "uint32 part", 5: "uint32 parts"}
    | {50: "bytes sky"},
    "Player": {1: "uint32 id", 2: "float x", 3: "float z", 4: "string name", 5: "float yaw", 6: "int32 motion"}
    | {50: "fixed32 hat"},
}
IDLE, WALK, RUN = range(3)
PATIENCE = 120


def message_classes():
    Field = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="peer.proto", syntax="proto3")
    for name, fields in MESSAGES.items():
        message = file.message_type.add(name=name)
        for number, declaration in fields.items():
            kind, field = declaration.split()
            if kind in MESSAGES:
                message.field.add(name=field, number=number, type_name=kind, label=Field.LABEL_REPEATED)
            else:
                message.field.add(name=field, number=number, type=Field.Type.Value(f"TYPE_{kind.upper()}"))
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return [message_factory.GetMessageClass(pool.FindMessageTypeByName(name)) for name in MESSAGES]


LoginRequest, LoginReply, Hello, Input, World, Player = message_classes()


class Link:
    def __init__(self, connection):
        connection.settimeout(PATIENCE)
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.connection, self.reader = connection, connection.makefile("rb")

    def send(self, message):
        body = message.SerializeToString()
        self.connection.sendall(struct.pack(">I", len(body)) + body)

    def receive(self, kind):
        prefix = self.reader.read(4)
        if not prefix:
            raise ConnectionResetError("the other end hung up")
        (length,) = struct.unpack(">I", prefix)
        assert length <= 65536, f"a frame of {length} bytes"
        return kind.FromString(self.reader.read(length))

    def close(self):
        self.reader.close()
        self.connection.close()


def play(address, token):
    host, port = address.rsplit(":", 1)
    link = Link(socket.create_connection((host, int(port))))
    link.send(Hello(token=token, build="python"))
    deadline = time.monotonic() + PATIENCE

    def next_world():
        assert time.monotonic() < deadline, "the server never did as it was told"
        parts = [link.receive(World)]
        parts += [link.receive(World) for _ in range(1, parts[0].parts)]
        assert [(part.sent, part.part) for part in parts] == [(parts[0].sent, index) for index in range(len(parts))]
        players = {player.id: player for part in parts for player in part.players}
        assert all(max(abs(player.x), abs(player.z)) <= 5.5 for player in players.values())
        return parts, players, players[parts[0].you]

    def until(holds):
        while not holds(me := next_world()[2]):
            pass
        return me

    def assert_goes(motion, speed, yaw):
        before, after = until(lambda me: me.motion == motion), next_world()[2]
        # A busy server may play several steps for one world.
        steps = math.hypot(after.x - before.x, after.z - before.z) / (speed / 20)
        assert steps > 0.5 and abs(steps - round(steps)) < 1e-3, f"{steps} steps at {speed} m/s"
        assert abs(math.atan2(after.x - before.x, after.z - before.z) - yaw) < 1e-3 and abs(after.yaw - yaw) < 1e-3

    parts, players, me = next_world()
    assert me.motion == IDLE and me.name and abs(parts[0].sent / 1e6 - time.time()) < PATIENCE
    link.send(Input(x=1, z=-1, frame=-7))
    assert_goes(WALK, 1.8, 0.75 * math.pi)
    link.send(Input())
    assert abs(until(lambda me: me.motion == IDLE).yaw - 0.75 * math.pi) < 1e-3
    link.send(Input(x=-1, run=True))
    link.send(Input(x=math.nan, z=1))
    assert_goes(RUN, 3.1, -0.5 * math.pi)
    assert until(lambda me: me.motion == IDLE).x == -5.5
    print(json.dumps({"players": len(players), "parts": len(parts)}))


def tell(**heard):
    sys.stdout.write(json.dumps(heard) + "\n")
    sys.stdout.flush()


def log_in(link):
    request = link.receive(LoginRequest)
    tell(username=request.username, new_account=request.new_account)
    if request.password == "correct hörse":
        link.send(LoginReply(ok=True, token=f"ticket-for-{request.username}", karma=0.5))
    else:
        link.send(LoginReply(error="wrong name or password"))


def host_game(link):
    token = link.receive(Hello).token
    tell(token=token)
    if token != "ticket-for-ada":
        return
    link.send(World(you=7, players=[Player(id=7), Player(id=99, name="leaves")]))
    players = [
        Player(id=7, x=1.5, z=-2, name="Ada", yaw=1, motion=WALK, hat=3),
        Player(id=8, x=-3, z=0.25, name="\x1b[31mZoë\n", yaw=-2, motion=RUN),
        Player(id=9, x=4, name="Odd", yaw=math.nan, motion=41),
        Player(id=10, x=math.inf, name="Nowhere"),
    ]
    for part in range(2):
        link.send(World(you=7, players=players[part::2], sent=1, part=part, parts=2, sky=b"\xff" * 60000))
    link.send(World(you=7, players=[Player(id=11, name="Half")], sent=2, parts=2))
    while True:
        wish = link.receive(Input)
        tell(x=wish.x, z=wish.z, run=wish.run)


def serve():
    def converse(talk, link):
        try:
            talk(link)
        except ConnectionError:
            pass
        link.close()

    def answer(listener, talk):
        while True:
            threading.Thread(target=converse, args=(talk, Link(listener.accept()[0])), daemon=True).start()

    listeners = {talk: socket.create_server(("127.0.0.1", 0)) for talk in (log_in, host_game)}
    tell(login=listeners[log_in].getsockname()[1], game=listeners[host_game].getsockname()[1])
    for talk, listener in listeners.items():
        threading.Thread(target=answer, args=(listener, talk), daemon=True).start()
    time.sleep(PATIENCE)


if __name__ == "__main__":
    {"client": play, "server": serve}[sys.argv[1]](*sys.argv[2:])
