//! The files of SUMO, Viswalk and JuPedSim. In each, person 7 goes from (1, 5) at 2 s to (3, 4) at 4 s.

use super::*;

const SUMO: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!-- <configuration><fcd-output value="fcd.xml"/></configuration> -->
<fcd-export>
  <timestep time="1.00"/>
  <timestep time="2.00">
    <vehicle id="bus" x="9.00" y="9.00"/>
    <person id="rider" x="9.00" y="9.00" edge="a"/>
    <person id="7" x="1.00" y="5.00" edge="b"/>
  </timestep>
  <timestep time="00:00:04">
    <person id="7" x="3.00" y="4.00" vehicle=""/>
    <person id="rider" x="30.00" y="9.00" vehicle="bus"/>
  </timestep>
</fcd-export>
"#;

/// Written by h5py in JuPedSim's layout: one chunk, shuffled and deflated, at 2 frames a second, with a square for its area.
const HDF5: &[u8] = include_bytes!("walk.h5");

#[track_caller]
fn assert_walk(bytes: impl AsRef<[u8]>, warnings: &[&str]) -> Trajectories {
    let tracks = load(bytes);
    assert_eq!((at(&tracks, 2.5), tracks.span()), (vec![("7", [1.5, 4.75])], 2.0..=4.0));
    assert_eq!(tracks.warnings(), warnings);
    tracks
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    load_with(bytes, None, None).unwrap_err().to_string()
}

#[test]
fn sumos_xml_gives_those_who_walk() {
    assert_walk(SUMO, &["3 rows of vehicles and their riders are left out"]);
    assert!(refusal(SUMO.replace("</fcd-export>", "")).contains("cut short"));
    assert!(refusal(SUMO.replace("3.00", "far")).contains("x is \"far\""));
    assert!(refusal(SUMO.replace("fcd-export", "routes")).contains("XML that holds \"routes\""));
}

#[test]
fn sumos_tables_give_those_who_walk() {
    let warning = ["2 rows of vehicles and their riders are left out, the first on line 2"];
    let own = "timestep_time;vehicle_id;vehicle_x;vehicle_y;vehicle_lane;vehicle_edge\n\
        2.00;bus;9.00;9.00;a_1;\n2.00;rider;9.00;9.00;;a\n2.00;7;1.00;5.00;;b\n4.00;7;3.00;4.00;;b\n";
    assert_walk(own, &warning);
    let converted = "timestep_time;vehicle_id;vehicle_x;vehicle_y;person_edge;person_id;person_x;person_y\n\
        2.00;bus;9.00;9.00;;;;\n2.00;;;;a;rider;9.00;9.00\n2.00;;;;b;7;1.00;5.00\n3.00;;;;;;;\n4.00;;;;b;7;3.00;4.00\n";
    assert_walk(converted, &warning);
}

#[test]
fn viswalk_may_have_a_column_for_each_axis_or_one_for_all_and_may_be_in_feet() {
    let top = "\u{feff}$VISION\r\n* Date: 03.05.2024 12 30 05\r\n*\r\n* No;SimSec;CoordCentX;CoordCentY\r\n";
    assert_walk(format!("{top}$PEDESTRIAN:NO;SIMSEC;COORDCENTX;COORDCENTY\r\n7;2.00;1;5\r\n7;4.00;3;4\r\n"), &[]);
    let point =
        format!("{top}$PEDESTRIAN:SIMSEC;NO;COORDCENT\r\n2.00;7;1.000 5.000 1.500\r\n4.00;7;3.000 4.000 1.500\r\n");
    assert_eq!(mover(&assert_walk(point, &[]), 2.0).position.y, 1.5);
    let feet =
        "$VISION\n* CoordCentX: CoordCentX, Coordinate center (x) [ft]\n$PEDESTRIAN:NO;SIMSEC;COORDCENTX;COORDCENTY\n";
    assert_walk(format!("{feet}7;2;3.28084;16.4042\n7;4;9.84252;13.12336\n"), &[]);
}

#[test]
fn jupedsims_hdf5_gives_its_rate_and_its_area() {
    assert_eq!(assert_walk(HDF5, &[]).walkable_area()[0].rings[0].len(), 4);
    assert!(refusal(&HDF5[..HDF5.len() / 2]).contains("HDF5"));
}

#[test]
fn fuzzed_xml_and_hdf5_are_refused_or_give_finite_people() {
    fuzz::run("xml_and_hdf5", 2000, |case| {
        let bytes =
            if case.dice.bool() { damage::text(SUMO, &mut case.dice) } else { damage::bytes(HDF5, &mut case.dice) };
        survives(case, bytes)
    });
}
