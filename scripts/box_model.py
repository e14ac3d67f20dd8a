"""A model of coloured boxes, as a GLB."""
import json
import struct

Point = tuple[float, float, float]
# Its colour, its lowest corner and its highest.
Box = tuple[str, Point, Point]

# A box's corners are numbered by their bits: 1 is the high x, 2 the high y and 4 the high z. The bottom comes last.
FACES = [(1, 3, 7, 5), (0, 4, 6, 2), (2, 6, 7, 3), (4, 5, 7, 6), (0, 2, 3, 1), (0, 1, 5, 4)]


def glb(nodes: dict[str, list[Box]], colours: dict[str, Point], *, bottoms: bool = False) -> bytes:
    """With a node for each name. The colours are linear RGB."""
    views: list[dict[str, int]] = []
    data, accessors, meshes = b"", [], []
    for boxes in nodes.values():
        primitives = []
        for material, name in enumerate(colours):
            points = [
                tuple(round((low, high)[face[corner] >> axis & 1][axis], 3) for axis in range(3))
                for colour, low, high in boxes
                if colour == name
                for face in FACES[: 5 + bottoms]
                for corner in (0, 1, 2, 0, 2, 3)
            ]
            if not points:
                continue
            packed = [struct.pack("<3f", *point) for point in points]
            axes = list(zip(*(struct.unpack("<3f", point) for point in packed)))
            index, bounds = len(views), {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": 12 * len(points), "target": 34962})
            accessors.append({"bufferView": index, "componentType": 5126, "count": len(points), "type": "VEC3", **bounds})
            primitives.append({"attributes": {"POSITION": index}, "material": material})
            data += b"".join(packed)
        meshes.append({"primitives": primitives})
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": list(range(len(nodes)))}],
        "nodes": [{"name": name, "mesh": index} for index, name in enumerate(nodes)],
        "meshes": meshes,
        "materials": [
            {"name": name, "pbrMetallicRoughness": {"baseColorFactor": [*colour, 1], "metallicFactor": 0}}
            for name, colour in colours.items()
        ],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
