//! Tables as people save them.

use undine::scene::{Content, Edit, List, Location, Motion, ObjectId, Scene, SceneSource, Table};
use undine::session::Curve;
use undine::sim::Model;

use crate::support::*;

/// The tank's motion by `table` and further `keys`, and the notes on it.
fn read(table: &[u8], keys: &str) -> Result<(Motion, String), String> {
    let file = temporary("table.csv", table);
    let scene =
        Scene::parse("scene.toml", &format!("[domain.motion]\nfile = {:?}\n{keys}", file.path()), &[]);
    let model = scene.and_then(|scene| Model::new(&scene, 2000)).map_err(|error| error.to_string());
    model
        .map(|model| (model.scene.motion, model.notes.concat()))
        .inspect_err(|message| assert!(message.contains("table.csv"), "{message}"))
}

fn motion_of(table: &[u8]) -> Result<Motion, String> {
    read(table, "").map(|(motion, _)| motion)
}

/// Moves as `plain` does, with a note that holds `expected`, or with none if that is empty.
#[track_caller]
fn assert_plays_as(table: &[u8], keys: &str, plain: &str, expected: &str) {
    let waypoints = |motion| if let Motion::Table { waypoints, .. } = motion { waypoints } else { panic!() };
    let shown = format!("{:?} with {keys:?}", String::from_utf8_lossy(table));
    let (motion, notes) = read(table, keys).unwrap_or_else(|error| panic!("{shown}: {error}"));
    assert!(notes.contains(expected) && notes.is_empty() == expected.is_empty(), "{shown}: {notes}");
    let (found, wanted) = (waypoints(motion), waypoints(motion_of(plain.as_bytes()).unwrap()));
    let agree = found.iter().zip(&*wanted).all(|(a, b)| {
        (a.time - b.time).abs() < 1e-6
            && a.shift.abs_diff_eq(b.shift, 1e-6)
            && a.rotation.abs_diff_eq(b.rotation, 1e-6)
    });
    assert!(agree && found.len() == wanted.len(), "{shown}: {found:?}");
}

const PLAIN: &str = "t,x,rz\n0,0,0\n0.5,0.25,-1.5\n";

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = motion_of(b"t,x,rz\n0,0,0\n0.5,0.25,-1.5\n").unwrap();
    let utf16: Vec<u8> = "\u{feff}t\tx\trz\r\n0\t0\t0\r\n0.5\t0.25\t-1.5\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for saved in [
        "\u{feff}T;X;RZ\r\n0;0;0\r\n0,5;0,25;-1,5\r\n;;\r\n".as_bytes(),
        b"Roll test, run 4,,\n\n,,\nTime (s),x [m],rz_deg,\n\n0,0,0,\n5E-01, 0.25 ,-1.5,",
        b"sep=;\rR\xf6ll\rrz;t;x\r0;0;0\r-1,5;0,5;0,25",
        b"\"t\",\"x\",\"rz\"\n\"0\",\"0\",\"0\"\n\"0,5\",\"0,25\",\"-1,5\"\n",
        b"# t     x     rz\n  0     0     0\n  0.5   0.25  -1.5\n",
        b"t,x,rz\n0,0,0\n# It rolls\n0.5,0.25,-1.5\n",
        b"t,x,rz,Remarks\nms,[mm],-,\n0,0,0,checked\n500,250,-1.5,\n",
        &utf16,
    ] {
        assert_eq!(motion_of(saved).as_ref(), Ok(&clean), "{}", String::from_utf8_lossy(saved));
    }
}

#[test]
fn a_damaged_table_is_refused_with_its_line() {
    for (table, expected) in [
        ("", "it is empty"),
        ("0,0\n1,1\n", "no header"),
        ("t,x\n0,0\n\n\n1,one\n", "line 5 has `one`"),
        ("t,x\n0,0\n1\n", "line 3"),
        ("t,x\nNaN,0\n1,1\n", "line 2 has `NaN` for `t`"),
        ("time,x\n2026-01-01 10:00:00,0\n", "line 2 has `2026-01-01 10:00:00` for `time`"),
        ("t,x\n0,nan\n", "line 2"),
        ("t,x\n0,0\n2,1\n1,2\n", "t does not rise on line 4"),
        ("t,x\n0,0\n0,5,0,25\n", "a decimal comma needs `;`"),
        ("t;x\n0,5;1.000\n", "point and comma"),
        ("t,roll\n0,0\n", "column `roll`"),
        ("t,x (s)\n0,0\n", "in s, not m"),
        ("t,x\ns,furlongs\n0,0\n", "`x` is in furlongs, not m"),
        (",t,x\n0,0,0\n1,0,5,0,25\n", "a decimal comma needs `;`"),
        (",x,y\n0.5,0,0\n", "first column has no name"),
        ("t,x\n1767225600100,0\n", "`t (ms)`"),
        ("t,x\n1767225600,0\n1767225600,1\n", "t does not rise on line 3"),
        ("x,y\n0,0\n", "no column `t`"),
    ] {
        assert!(
            motion_of(table.as_bytes()).is_err_and(|message| message.contains(expected)),
            "{table:?}: {:?}",
            motion_of(table.as_bytes())
        );
    }
}

#[test]
fn units_and_index_columns_read_as_excel_pandas_and_r_write_them() {
    for saved in [
        &b"t (s),x (mm),rz (\xb0)\r\n0,0,0\r\n0.5,250,-1.5\r\n"[..],
        b"t;x;rz\n\xb5s;\xb5m;\xb0\n0;0;0\n500000;250000;-1,5\n",
        b",t,x,rz\n0,0,0,0\n1,0.5,0.25,-1.5\n",
        b",Unnamed: 0,t,x,rz\n0,7,0,0,0\n1,9,0.5,0.25,-1.5\n",
        b"\"\",\"t\",\"x\",\"rz\"\n\"1\",0,0,0\n\"2\",0.5,0.25,-1.5\n",
        b"t,x,rz\nseconds,millimetres,degrees\n0,0,0\n0.5,250,-1.5\n",
        b"t,x (cm),rz\nMillisecond,Centimeters,Degree\n0,0,0\n500,25,-1.5\n",
        b"t in secs,x_meter,rz [deg.]\n0,0,0\n0.5,0.25,-1.5\n",
        b"t,x,rz\nmin,in,radian\n0,0,0\n0.00833333333,9.842519685,-0.02617993878\n",
    ] {
        assert_plays_as(saved, "", PLAIN, "");
    }
}

#[test]
fn the_scene_can_name_a_tables_columns() {
    let all = "columns = ['t', 'x', 'rz']";
    for (saved, keys) in [
        ("0.0e+00, 0.0e+00, 0.0e+00\n5.0e-01, 2.5e-01, -1.5e+00\n", all),
        ("0;0;0\n0,5;0,25;-1,5\n", all),
        ("# From the rig\n 0,0   0,0   0,0\n 0,5   0,25  -1,5\n", all),
        ("Zeit (ms),Weg [mm],Winkel\n0,0,0\n500,250,-1.5\n", all),
        ("10:00\t0\t0\t7\t0\n10:01\t500\t0.25\t8\t-1.5\n", "columns = ['-', 'T (ms)', 'x', '-', 'rz']"),
    ] {
        assert_plays_as(saved.as_bytes(), keys, PLAIN, "");
    }
    for (saved, keys, expected) in [
        ("0,0\n1,1\n", "", "columns = [\"t\", \"rz\"]"),
        ("0,0,0,7\n", all, "line 1 has `7` under no name"),
        ("0\n1\n", all, "no row"),
        ("0,oops,0\n1,1,1\n", all, "line 1 has `oops`"),
        ("0,0\n", "columns = ['t']", "fewer than two"),
    ] {
        let outcome = read(saved.as_bytes(), keys);
        assert!(outcome.as_ref().is_err_and(|message| message.contains(expected)), "{saved:?}: {outcome:?}");
    }
    let bad_row = read(b"t,x\n1,0\n0,1\n", "").unwrap_err();
    assert!(bad_row.contains("a later time") && !bad_row.contains("columns =") && !bad_row.contains("thin"));
}

#[test]
fn a_clock_that_does_not_start_at_zero_plays_or_says_why_not() {
    let (late, waiting) = (b"t,x,rz\n10,0,0\n10.5,0.25,-1.5\n", "t,x,rz\n0,0,0\n10,0,0\n10.5,0.25,-1.5\n");
    assert_plays_as(late, "", waiting, "nothing moves until then: set time_zero = 10 ");
    assert_plays_as(late, "time_zero = 0", waiting, "");
    assert_plays_as(late, "time_zero = 10", PLAIN, "");
    assert_plays_as(late, "time_zero = 10.25", "t,x,rz\n0,0.125,-0.75\n0.25,0.25,-1.5\n", "");
    assert_plays_as(late, "time_zero = 11", "t,x,rz\n0,0.25,-1.5\n", "ends at t = 10.5 s");
    assert_plays_as(b"t,x,rz\n-0.5,-0.25,1.5\n0.5,0.25,-1.5\n", "", PLAIN, "rows before 0 are left out");
    assert_plays_as(b"timestamp,x,rz\n1767225600.1,0,0\n1767225600.6,0.25,-1.5\n", "", PLAIN, "");
    assert_plays_as(b"t (ms),x,rz\n1767225600100,0,0\n1767225600600,0.25,-1.5\n", "", PLAIN, "");
}

#[test]
fn an_angle_that_may_wrap_is_played_as_written_until_the_scene_says() {
    for (wrapped, short_way, doubt) in [
        ("t,rz\n0,170\n1,179\n2,-179\n3,-170\n", "t,rz\n0,170\n1,179\n2,181\n3,190\n", "line 4"),
        ("t,rx\n0,2\n1,358\n2,1\n", "t,rx\n0,2\n1,-2\n2,1\n", "a turn of 356°"),
        ("t,ry (rad)\n0,3.1416\n1,-3.1416\n2,-3\n", "t,ry\n0,180.00042\n1,179.99958\n2,188.11266\n", "`ry`"),
    ] {
        assert_plays_as(wrapped.as_bytes(), "angles = 'wrapped'", short_way, "");
        assert_plays_as(wrapped.as_bytes(), "angles = 'unwrapped'", wrapped, "");
        assert_plays_as(wrapped.as_bytes(), "", wrapped, doubt);
    }
    assert_plays_as(b"t,rz\n0,0\n1,360\n", "", "t,rz\n0,0\n0.5,180\n1,360\n", "");
    assert_plays_as(b"t,rz\n0,0\n1,200\n2,400\n", "", "t,rz\n0,0\n2,400\n", "");
}

#[test]
fn a_tables_keys_survive_the_panel_save_and_a_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name| folder.path().join(name);
    std::fs::write(path("log.dat"), "5000 179\n6000 -179\n").unwrap();
    let motion = "{ file = 'log.dat', columns = ['t (ms)', 'rx'], time_zero = 5, angles = 'wrapped' }";
    let text = format!("fluid.particles = 500\n[[solid]]\nradius = 0.1\nmotion = {motion}\n");
    std::fs::write(path("config.toml"), text).unwrap();
    let mut source = SceneSource::new(Location::File(path("config.toml")), &[]).unwrap();
    let (first, id) = (source.load().unwrap(), ObjectId { list: List::Solid, index: 0 });
    assert_eq!(first.object(id).unwrap().get("motion.columns"), Some(&Content::Names("t (ms), rx".into())));

    let typed = ("motion.columns".into(), Content::Names("t (ms),rz".into()).to_toml());
    source.edit(&first.settings, Some(&Edit::Change(id, vec![typed]))).unwrap();
    let saved = source.save().unwrap();
    assert!(std::fs::read_to_string(path("config.toml")).unwrap().contains(r#"columns = ["t (ms)", "rz"]"#));
    assert_ne!(saved.solids, first.solids);
    assert_eq!(scene(&saved.to_toml("", |_| None), &[]).solids, saved.solids);

    let mut session = undine::session::Session::new(&gpu(), Model::new(&saved, 0).unwrap()).unwrap();
    session.save_checkpoint(&path("run.undine")).unwrap();
    std::fs::remove_file(path("log.dat")).unwrap();
    let packed = SceneSource::new(Location::Checkpoint(path("run.undine")), &[]).unwrap().load().unwrap();
    assert_eq!(packed.solids, saved.solids);
}

#[test]
fn a_measured_curve_reads_past_an_index_a_unit_row_and_unix_time() {
    let table = Table::parse(b",time,p_min\n,s,Pa\n0,1767225600,5\n1,1767225600.5,7\n", &[]).unwrap();
    let curves = Curve::from_table(&table).unwrap();
    assert!(curves.len() == 1 && curves[0].name == "p");
    assert_eq!(curves[0].points, [[0.0, 5.0], [0.5, 7.0]]);
}
