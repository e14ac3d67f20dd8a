//! Opens the real window on an X server of its own.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use image::RgbImage;
use throng::creature::{Plan, generate};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, ImageFormat};
use x11rb::rust_connection::RustConnection;

use crate::examples;
use crate::process::{Owned, PATIENCE, poll};
use crate::program::{BLUE, Folder, RED, patch, sign};

struct Session {
    program: Owned,
    connection: RustConnection,
    window: u32,
    display: String,
    folder: Folder,
    _server: Owned,
}

impl Session {
    fn open(folder: Folder, arguments: &str) -> Self {
        Self::start(folder.command(arguments), folder)
    }

    fn start(mut program: Command, folder: Folder) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 1400x1000x24 -nolisten tcp -noreset".split(' '));
        let mut server = Owned(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let (mut lines, (sender, number)) =
            (BufReader::new(server.0.stdout.take().unwrap()).lines(), std::sync::mpsc::channel());
        std::thread::spawn(move || sender.send(lines.next()));
        let display = format!(":{}", number.recv_timeout(PATIENCE).unwrap().expect("Xvfb starts").unwrap());
        let (connection, _) = RustConnection::connect(Some(&display)).unwrap();
        let program = Owned(program.env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", "1").spawn().unwrap());
        let mut session = Self { program, connection, window: 0, display, folder, _server: server };
        session.window = session.wait_for("the first frame", |session| {
            let root = session.connection.setup().roots[0].root;
            let windows = session.connection.query_tree(root).unwrap().reply().unwrap().children;
            windows.into_iter().find(|&window| session.title(window).starts_with("throng: "))
        });
        session.xdotool(&format!("windowfocus --sync {}", session.window));
        session
    }

    fn wait_for<T>(&mut self, what: &str, check: impl Fn(&Self) -> Option<T>) -> T {
        poll(what, || {
            assert_eq!(self.program.0.try_wait().unwrap(), None, "the program ended before {what}");
            check(self)
        })
    }

    fn wait_for_title(&mut self, title: &str) {
        self.wait_for(title, |session| (session.title(session.window) == title).then_some(()));
    }

    fn title(&self, window: u32) -> String {
        let name = self.connection.get_property(false, window, AtomEnum::WM_NAME, AtomEnum::ANY, 0, 256).unwrap();
        name.reply().map(|name| String::from_utf8_lossy(&name.value).into_owned()).unwrap_or_default()
    }

    fn xdotool(&self, arguments: &str) {
        let status = Command::new("xdotool").args(arguments.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("xdotool is installed").success(), "xdotool {arguments}");
    }

    /// What the window shows. The latest is kept in the folder.
    fn screenshot(&self) -> RgbImage {
        let size = self.connection.get_geometry(self.window).unwrap().reply().unwrap();
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, self.window, 0, 0, size.width, size.height, !0);
        let bytes = image.unwrap().reply().unwrap().data;
        let rgb = bytes.chunks_exact(4).flat_map(|pixel| [pixel[2], pixel[1], pixel[0]]).collect();
        let picture = RgbImage::from_raw(size.width.into(), size.height.into(), rgb).unwrap();
        picture.save(self.folder.path("window.png")).unwrap();
        picture
    }

    /// Sends what a window manager sends when the close button is clicked.
    fn close(&self) {
        let atom = |name: &str| self.connection.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
        let event =
            ClientMessageEvent::new(32, self.window, atom("WM_PROTOCOLS"), [atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
        self.connection.send_event(false, self.window, EventMask::NO_EVENT, event).unwrap().check().unwrap();
    }

    fn exit_code(&mut self) -> Option<i32> {
        poll("the exit", || self.program.0.try_wait().unwrap()).code()
    }
}

/// Whether the sign is in the middle of a picture of this size, with ground right down to the far corner.
fn fills(picture: &RgbImage, (width, height): (u32, u32)) -> Option<()> {
    let [(red, below), (blue, above)] = [RED, BLUE].map(|colour| patch(picture, colour));
    let middle = below.midpoint(above) - throng::glam::UVec2::new(width, height).as_vec2() / 2.0;
    let drawn = picture.dimensions() == (width, height) && picture.get_pixel(width - 1, height - 1)[1] > 100;
    (drawn && red.min(blue) > 5000 && middle.length() < 20.0).then_some(())
}

#[test]
fn the_window_picks_changes_mode_outlives_its_device_follows_a_resize_and_closes() {
    let mut session = Session::open(Folder::with(&sign(0.9)), "model.glb --actors 1 --camera still");
    session.wait_for_title("throng: 1 actor, GPU, float clips");
    session.wait_for("the sign", |session| fills(&session.screenshot(), (1280, 720)));
    let is_marked = |session: &Session| session.screenshot().pixels().any(|pixel| pixel.0 == [255, 170, 40]);
    assert!(!is_marked(&session));
    session.xdotool(&format!("mousemove --window {} 640 300 click 1", session.window));
    session.wait_for("the mark of the picked actor", |session| is_marked(session).then_some(()));
    for (key, mode) in [
        ("F12", "CPU, float"),
        ("F12", "one actor on the GPU, float"),
        ("F9", "one actor on the GPU, packed"),
        ("F12", "GPU, packed"),
    ] {
        session.xdotool(&format!("key {key}"));
        session.wait_for_title(&format!("throng: 1 actor, {mode} clips"));
    }
    session.xdotool("key l F9");
    session.wait_for_title("throng: 1 actor, GPU, float clips");
    session.xdotool(&format!("windowsize {} 600 900", session.window));
    session.wait_for("the new size", |session| fills(&session.screenshot(), (600, 900)));
    session.close();
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
fn the_window_example_draws_a_crowd_and_closes() {
    let folder = Folder::new();
    let mut session = Session::start(examples::command(&folder, "window"), folder);
    let is_crowd = |picture: RgbImage| examples::primaries(&picture).iter().sum::<usize>() > 20_000;
    session.wait_for("a crowd", |session| is_crowd(session.screenshot()).then_some(()));
    session.close();
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
fn every_key_at_once_draws_skeletons_and_leaves_the_window_working() {
    let mut session = Session::open(Folder::with(&generate(Plan::Person, 1)), "model.glb --actors 3");
    let has_bones = |picture: RgbImage| picture.pixels().filter(|pixel| pixel[1] > 235 && pixel[0] < 110).count() > 100;
    session.xdotool(&format!("windowsize {} 800 450", session.window));
    assert!(!has_bones(session.screenshot()));
    session.xdotool("key F2 F3 F4 F5 F6 F7 F8 F10 1 2 3 Up Down Left Right q e r F11 p t comma v F12");
    session.wait_for_title("throng: 3 actors, CPU, float clips");
    session.wait_for("skeletons", |session| has_bones(session.screenshot()).then_some(()));
    session.xdotool("key F1 F5 F6 F7 F8 BackSpace F9");
    session.wait_for_title("throng: 3 actors, CPU, packed clips");
    session.xdotool("key Escape");
    assert_eq!(session.exit_code(), Some(0));
    assert!(["mp4", "gif"].iter().any(|format| session.folder.path(format!("throng-1.{format}")).exists()));
}

#[test]
fn the_editor_asks_before_its_window_closes_on_an_edit() {
    let mut session = Session::open(Folder::with(&sign(0.9)), "edit model.glb");
    // The button that adds a clip.
    session.xdotool(&format!("mousemove --window {} 25 62 click 1", session.window));
    session.wait_for_title("throng: model.glb, edited");
    let brightness = |session: &Session| session.screenshot().get_pixel(260, 60)[2];
    let sky = brightness(&session);
    session.close();
    session.wait_for("the question", |session| (brightness(session) < sky - 40).then_some(()));
    session.xdotool("key Escape");
    session.wait_for("its end", |session| (brightness(session) == sky).then_some(()));
    session.xdotool("key ctrl+z");
    session.wait_for_title("throng: model.glb");
    session.close();
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
#[cfg(feature = "net")]
fn connect_walks_runs_and_stops_by_the_keys_and_outlives_its_server() {
    use throng::drive::net::{Client, ClientOptions, Motion};

    use crate::network::Talker;

    let (server, address) = Talker::serve("127.0.0.1:0", "--board 2000");
    let mut session =
        Session::open(Folder::with(&sign(0.9)), &format!("connect {address} --model model.glb --name Ada"));
    session.xdotool(&format!("windowsize {} 640 360", session.window));
    let mut onlooker = Client::connect(&address, ClientOptions::default()).unwrap();
    session.wait_for_title(&format!("throng: {address}, 2 players"));
    for (keys, motion, eighths) in [
        ("keydown d", Motion::Walk, 2.0),
        ("keydown Shift_L keydown w", Motion::Run, 3.0),
        ("keyup d keyup w", Motion::Idle, f32::NAN),
        ("keyup Shift_L keydown a", Motion::Walk, -2.0),
        ("keyup a", Motion::Idle, -2.0),
    ] {
        session.xdotool(keys);
        poll(keys, || {
            onlooker.update(f32::INFINITY);
            let ada = onlooker.players().iter().find(|player| player.name == "Ada")?;
            let faces = eighths.is_nan() || (ada.yaw - eighths * std::f32::consts::FRAC_PI_4).abs() < 1e-3;
            (ada.motion == motion && faces).then_some(())
        });
    }
    let is_marked = |session: &Session| session.screenshot().pixels().any(|pixel| pixel.0 == [255, 170, 40]);
    session.wait_for("your marker", |session| is_marked(session).then_some(()));
    drop((onlooker, server));
    session.wait_for_title(&format!("throng: {address}, not connected"));
    let _server = Talker::serve(&address, "--bots 2");
    session.wait_for_title(&format!("throng: {address}, 3 players"));
    session.xdotool("key Escape");
    assert_eq!(session.exit_code(), Some(0));
}

#[test]
#[cfg(feature = "replay")]
fn a_replay_plays_to_its_end_and_is_scrubbed_by_keys_and_by_its_timeline() {
    let folder = Folder::with(&sign(0.9));
    folder.write("pair.csv", crate::replay::PAIR);
    let mut session = Session::open(folder, "replay pair.csv --model model.glb --at 13.5");
    session.wait_for_title("throng: replay, paused at 14.00 s with 2 people");
    session.xdotool("key Left Left comma");
    session.wait_for_title("throng: replay, paused at 11.96 s with 2 people");
    assert!(patch(&session.screenshot(), RED).0 > 1000);
    session.xdotool("key k");
    session.wait_for("a still", |session| session.folder.path("throng-1.png").exists().then_some(()));
    session.folder.run("replay pair.csv --model model.glb --at 11.96 --camera throng-1.csv --out again.png");
    let [kept, again] = ["throng-1.png", "again.png"].map(|name| patch(&session.folder.picture(name), RED));
    assert!(kept.0 > 1000 && kept.0.abs_diff(again.0) < 20 && kept.1.distance(again.1) < 0.5, "{kept:?} {again:?}");
    session.xdotool(&format!("mousemove --window {} 23 665 mousedown 1", session.window));
    session.wait_for_title("throng: replay, paused at 10.00 s with 1 person");
    session.xdotool("mouseup 1");
    session.xdotool("key Escape");
    assert_eq!(session.exit_code(), Some(0));
}
