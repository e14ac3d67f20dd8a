//! `throng replay` as a figure: captions, colours, walls, trails, heat maps, and the further columns of a track.

use std::io::Write;
use std::process::Stdio;

use image::RgbImage;
use throng::drive::{Columns, Trajectories};
use throng::glam::{Vec2, Vec3, Vec4};

use crate::corpus;
use crate::labels::{ids, labels, read};
use crate::program::{BLUE, Folder, RED, patch, sign, sliding_sign};
use crate::refusals::assert_refused;

/// The room of the corpus's bottleneck.
const BOTTLENECK: &str = "POLYGON ((3.5 -3, 3.5 8, -3.5 8, -3.5 -3, 3.5 -3), \
    (-0.7 -1.1, -0.25 -1.1, -0.25 -0.15, -0.4 0, -2.8 0, -2.8 6.7, -3.05 6.7, -3.05 -0.3, -0.7 -0.3, -0.7 -1.1), \
    (0.25 -1.1, 0.7 -1.1, 0.7 -0.3, 3.05 -0.3, 3.05 6.7, 2.8 6.7, 2.8 0, 0.4 0, 0.25 -0.15, 0.25 -1.1))";
/// From above the origin. In a picture of 400 by 200, a metre is 20 pixels.
const PLAN: &str = "time,eye_x,eye_y,eye_z,target_x,target_y,target_z,fov,orthographic\n0,0,5,0,0,0,0,90,1\n";

fn shoot(folder: &Folder, flags: &str) -> RgbImage {
    folder.run(&format!("replay tracks.csv --size 400x200 --out a.png {flags}"));
    folder.picture("a.png")
}

fn plan(folder: &Folder, flags: &str) -> RgbImage {
    folder.write("plan.csv", PLAN);
    shoot(folder, &format!("--camera plan.csv --ground none --background black {flags}"))
}

/// The pixel of a point of the plan.
fn at(picture: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    picture.get_pixel((200.0 + 20.0 * x) as u32, (100.0 - 20.0 * y) as u32).0
}

#[test]
#[cfg_attr(no_corpus, ignore = "there is no corpus")]
fn densities_are_pedpys_and_the_picture_of_a_bottleneck_is_of_its_jam() {
    let (folder, file) = (Folder::new(), corpus::path("tracks/petrack-bottleneck.txt"));
    std::fs::copy(file, folder.path("tracks.txt")).unwrap();
    folder.write("walls.wkt", BOTTLENECK);
    let frames = ["0", "200", "552", "1200"];
    let (theirs, mut compared) = (folder.peer("densities.py", &[&["tracks.txt", BOTTLENECK], &frames[..]].concat()), 0);
    for frame in frames {
        let seconds = frame.parse::<f64>().unwrap() / 25.0;
        let ours = folder.json(&format!("replay tracks.txt --walls walls.wkt --colour density --at {seconds}"));
        for person in ours["people"].as_array().unwrap() {
            let ratio = read::<f64>(&person["density"]) / read::<f64>(&theirs[format!("{frame} {}", person["id"])]);
            assert!((ratio - 1.0).abs() < 1e-4, "{ratio} for {person} in frame {frame}");
            compared += 1;
        }
    }
    assert!(compared > 150 && compared == theirs.as_object().unwrap().len(), "{compared}");

    // Everybody is there at the start, and still far apart.
    let said = folder.run("replay tracks.txt --size 64x36 --out a.png").1;
    let seconds: f64 = said.trim_end().trim_end_matches(" s").rsplit(' ').next().unwrap().parse().unwrap();
    assert!((4.0..20.0).contains(&seconds), "{said}");
}

#[test]
fn a_colour_covers_a_black_texture_and_follows_any_column_its_range_and_its_ramp() {
    let mut model = sign(1.0);
    let mut black = throng::asset::Texture::default();
    (black.width, black.height, black.rgba) = (1, 1, [0, 0, 0, 255].into());
    model.textures.push(black);
    model.materials.iter_mut().for_each(|material| material.base_colour_texture = Some(0));
    model.meshes.iter_mut().for_each(|mesh| mesh.colours = vec![Vec4::W; 4]);
    let folder = Folder::with(&model);
    folder.write("camera.csv", crate::labels::CAMERA);
    let rows = ["3;1;1;0;;b", "1;0;-2;0;10,0;a", "2;0;0;0;30,5;b", "1;1;-2;0;30,5;b", "3;0;2;0;;b", "2;1;0;0;30,5;b"];
    folder.write("tracks.csv", &format!("id;time;x;y;Stress (%);group\n{}\n", rows.join("\n")));
    let colours = |flags: &str| {
        let flags =
            format!("--model model.glb --camera camera.csv --fov 90 --at 0 --ambient-occlusion off --haze 0 {flags}");
        [150, 200, 250].map(|x| shoot(&folder, &flags).get_pixel(x, 100).0)
    };
    let is = |found: [u8; 3], srgb: u32| (0..3).all(|at| found[at].abs_diff(srgb.to_be_bytes()[at + 1]) <= 3);
    // The ends and the middle of viridis, and two of Okabe and Ito's colours.
    let [low, high, none] = colours("--colour stress");
    assert!(is(low, 0x440154) && is(high, 0xfde725) && none[0] == none[2], "{low:?} {high:?} {none:?}");
    assert!(is(colours("--colour stress --range 0,20")[0], 0x21918c));
    assert!(is(colours("--colour 5 --ramp inferno")[1], 0xfcffa4));
    let [a, b, _] = colours("--colour group");
    assert!(is(a, 0x0072b2) && is(b, 0xe69f00), "{a:?} {b:?}");
    assert_refused(&mut folder.command("replay tracks.csv --colour strain --out b.png"), &["no column", "Stress"]);
}

#[test]
fn a_chosen_column_is_told_from_its_namesake_and_has_words_in_whatever_order_they_come() {
    let folder = Folder::new();
    let rows = "1,0,0,0,1,900,1,none,a,b\n2,0,3,0,2,100,A,mild,a,b";
    folder.write("tracks.csv", &format!("id,time,x,y,v (x),v (y),group,state,model,model\n{rows}\n"));
    let read = |name: &str| {
        let columns = Columns::default().with_value(name);
        let tracks = Trajectories::load_columns(folder.path("tracks.csv"), Default::default(), &columns, drop).unwrap();
        let warnings = tracks.warnings();
        assert!(warnings.iter().any(|it| it.contains("two columns are named")), "{warnings:?}");
        format!("{:?}", Vec::from_iter(tracks.samples(0.0).flat_map(|sample| sample.value)))
    };
    assert_eq!(read("v (y)"), "[Number(900.0), Number(100.0)]");
    assert_eq!(read("group"), r#"[Word("1"), Word("A")]"#);
    assert_eq!(read("state"), r#"[Word("none"), Word("mild")]"#);
    assert_refused(&mut folder.command("replay tracks.csv --elevation 1e300 --out b.png"), &["--elevation"]);
}

#[test]
fn long_trails_of_short_walks_keep_their_corners() {
    let folder = Folder::new();
    let rows =
        (0..300).map(|id| format!("{id},{},-4,3\n{id},{},4,3\n{id},{},4,-3\n", 100 * id, 100 * id + 8, 100 * id + 14));
    folder.write("tracks.csv", &format!("id,time,x,y\n{}", String::from_iter(rows)));
    let trails = plan(&folder, "--no-captions --at 29914 --trails 30000");
    assert!(at(&trails, 0.0, 0.0) == [0; 3] && [2.99, 3.01].iter().any(|&y| at(&trails, 2.0, y) != [0; 3]));
}

#[test]
fn captions_have_a_true_scale_bar_a_clock_a_legend_and_any_title_and_stay_off_data() {
    let folder = Folder::new();
    folder.write("tracks.csv", "id,time,x,y\n1,0,0,0\n1,9,0,0\n");
    let corner = |picture: &RgbImage, x, y| image::imageops::crop_imm(picture, x, y, 150, 50).to_image();
    let is_blank = |part: RgbImage| part.iter().all(|&byte| byte == 0);
    let first = plan(&folder, "--at 1");
    assert!(is_blank(corner(&first, 0, 0)) && is_blank(corner(&first, 250, 150)));
    // Of the lengths that it may have, 2 m is the longest that fits.
    assert_eq!((0..200).filter(|&x| (1..40).contains(&first.get_pixel(x, 189)[0])).count(), 40);
    let second = plan(&folder, "--at 2 --colour speed --title აბ");
    assert!(corner(&first, 250, 0) != corner(&second, 250, 0) && patch(&corner(&second, 250, 150), RED).0 > 20);
    assert!(corner(&second, 0, 0) != corner(&plan(&folder, "--at 2 --title ԱԲ"), 0, 0), "letters came out as boxes");
    for flags in ["--no-captions", "--passes id"] {
        assert!(is_blank(corner(&plan(&folder, flags), 250, 0)));
    }
}

#[test]
fn walls_trails_and_a_heat_map_lie_where_the_plan_has_them() {
    let folder = Folder::new();
    folder.write("tracks.csv", "id,time,x,y\n1,0,-8,2.025\n1,8,0,2.025\n2,0,6,-3\n2,8,6,-3\n");
    let shown = |flags: &str| plan(&folder, &format!("--no-captions --at 8 {flags}"));
    let trails = shown("--trails 3");
    assert!(
        at(&trails, -2.5, 2.025) != [0; 3] && at(&trails, -3.5, 2.025) == [0; 3] && at(&trails, -2.5, -2.0) == [0; 3]
    );
    let heat = shown("--heat-map --heat-top 1");
    // It is deep red where one has stood all the time, and pale where one has passed.
    assert!(at(&heat, 6.0, -3.3)[1] < 40 && at(&heat, -4.0, 2.0)[1] > 180 && at(&heat, -4.0, -2.0) == [0; 3]);
    let slab = serde_json::json!({"nodes": [{"mesh": 0, "translation": [0, 0.1, 0]}]});
    folder.write("slab.gltf", &crate::shots::gltf(slab, &[]));
    assert!(at(&shown("--heat-map --heat-top 1 --set slab.gltf"), 6.0, -3.3)[1] < 40);

    let hole = "(2 -1, 4 -1, 4 1, 2 1, 2 -1)";
    folder.write("area.wkt", &format!("POLYGON ((-9 -4, 9 -4, 9 4, -9 4, -9 -4), {hole})\nLINESTRING (-6 -3, -6 0)"));
    folder.write("block.wkt", &format!("POLYGON ({hole})"));
    let [area, block] = ["area", "block"].map(|name| shown(&format!("--walls {name}.wkt --sun 0,90")));
    for picture in [&area, &block] {
        assert!((60..170).contains(&at(picture, 3.0, 0.0)[0]) && at(picture, 0.0, -2.0)[0] > 200);
    }
    assert!(at(&area, -6.0, -2.0)[0] < 190 && at(&area, 9.6, 0.0) == [0; 3]);
    folder.write("cut.wkt", "POLYGON ((0 0, 1 0, 1 1, 0 0), (0.2 0.1, 0.8");
    assert_refused(&mut folder.command("replay tracks.csv --walls cut.wkt --out b.png"), &["cut.wkt", "cut short"]);
}

#[test]
fn a_tracks_yaw_model_and_clip_are_used_and_seats_share_its_shot() {
    let (folder, mut red) = (Folder::with(&sliding_sign()), sliding_sign());
    red.materials[1].base_colour = Vec3::X.extend(1.0);
    folder.save("red.glb", &red);
    folder.write("camera.csv", crate::labels::CAMERA);
    let shown = |rows: &str, flags: &str| {
        folder.write("tracks.csv", &format!("id,time,x,y,yaw,model,clip\n{rows}"));
        let scene = "--model model.glb --model red.glb --camera camera.csv --fov 90 --no-captions";
        [RED, BLUE].map(|colour| patch(&shoot(&folder, &format!("{scene} {flags}")), colour))
    };
    let turning = "1,0,0,0,0,model,\n1,2,0,0,120,,\n";
    let [[(front, _), (blue, _)], [(aslant, _), _], [(behind, _), _]] =
        [0, 1, 2].map(|at| shown(turning, &format!("--at {at}")));
    assert!(front.abs_diff(625) < 60 && aslant.abs_diff(312) < 50 && behind == 0 && blue > 500, "{front} {aslant}");
    assert_eq!(shown("1,0,0,0,0,,\n1,2,0,0,0,red,\n", "--at 0")[1].0, 0);
    let sliding = "1,0,0,0,0,model,east\n1,2,0,0,0,,west\n1,4,0,0,0,,\n";
    let [east, west] = [1, 3].map(|at| shown(sliding, &format!("--at {at}"))).map(|[red, blue]| (blue.1 - red.1).x);
    assert!(east > 12.0 && west < -12.0, "{east} {west}");

    folder.write("seats.csv", "x,y,z,model\n-5,0,0,red\n");
    shown(turning, "--at 0 --place seats.csv --passes id");
    let ids = ids(&folder, "a.id.png");
    assert!(ids.len() == 2 && ids[&0xff_fffe].iter().all(|at| at % 400 < 150), "{:?}", ids.keys());
}

#[test]
fn a_yaw_that_counts_from_x_is_told_by_how_people_walk_and_foreign_columns_only_warn() {
    let folder = Folder::new();
    let rows =
        (0..3).flat_map(|id| (0..5).map(move |time| format!("{id},{time},{time},{},0,social force,17\n", 2 * id)));
    folder.write("tracks.csv", &format!("id,time,x,y,yaw,model,clip\n{}", String::from_iter(rows)));
    let said = folder.run("replay tracks.csv --at 2 --size 160x90 --labels a.json --out a.png").1;
    assert!(["anticlockwise from +x", "social force", "clip"].iter().all(|words| said.contains(words)), "{said}");
    for person in labels(&folder, "a.json")["annotations"].as_array().unwrap() {
        let points = read::<[[f32; 3]; 17]>(&person["keypoints_3d"]).map(Vec3::from);
        let leftwards = (points[5] - points[6]).normalize();
        assert!(Vec2::new(leftwards.x, leftwards.z).distance(Vec2::NEG_Y) < 0.3, "{leftwards}");
    }
}

#[test]
fn yaws_that_suit_no_walk_get_a_warning_and_a_column_of_zeros_is_left_out() {
    let folder = Folder::new();
    for (yaw, words) in [(0, "all 0"), (200, "don't face")] {
        let walk = |id: i32| format!("{id},0,0,{id},{yaw}\n{id},4,{},{id},{yaw}\n", 4 - 8 * (id % 2));
        folder.write("tracks.csv", &format!("id,time,x,y,yaw\n{}", String::from_iter((0..4).map(walk))));
        let said = folder.run("replay tracks.csv --at 2 --json").1;
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_table_comes_from_standard_input_as_from_a_file() {
    let folder = Folder::new();
    let piped = |text: &str| {
        let mut command = folder.command("replay - --at 12 --json");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap())
    };
    folder.write("pair.csv", crate::replay::PAIR);
    assert_eq!(piped(crate::replay::PAIR)[0], folder.run("replay pair.csv --at 12 --json").0);
    assert!(piped("id,time,x,y\n1,0,zero,0\n")[1].contains("\"standard input\", line 2"));
}
