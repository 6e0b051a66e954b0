//! Meshes and tables that a scene names, and edits to its objects. No device is needed.

use glam::DVec3;
use undine::scene::{Edit, List, Location, Motion, ObjectId, Scene, SceneSource};
use undine::sim::Model;

use crate::support::*;

fn motion_of(table: &[u8]) -> Result<Motion, String> {
    let file = temporary("table.csv", table);
    let scene = Scene::parse("scene.toml", &format!("domain.motion.file = {:?}", file.path()), &[]);
    scene
        .map(|scene| scene.motion)
        .map_err(|error| error.to_string())
        .inspect_err(|message| assert!(message.contains("table.csv"), "{message}"))
}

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
        ("t,x\n0,nan\n", "line 2"),
        ("t,x\n0,0\n2,1\n1,2\n", "t does not rise on line 4"),
        ("t,x\n0,0\n0,5,0,25\n", "a decimal comma needs `;`"),
        ("t;x\n0,5;1.000\n", "point and comma"),
        ("t,roll\n0,0\n", "column `roll`"),
        ("t,x (s)\n0,0\n", "in s, not m"),
        ("t,x\ns,furlongs\n0,0\n", "column `s`"),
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
fn a_bad_mesh_or_object_is_named_with_its_remedy() {
    let triangle = "v 0 0 0\nv 200 0 0\nv 0 300 10\nf 1 2 3\n";
    let billion = [&[0; 80][..], &1_000_000_000u32.to_le_bytes(), &[0; 50]].concat();
    for (name, content, keys, expected) in [
        ("a.obj", &b""[..], "", ["a.obj", "it is empty"]),
        ("a.obj", b"v 0 0 0\nv 1 x 0\n", "", ["a.obj", "line 2"]),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n", "", ["a.obj", "no triangle with any area"]),
        ("a.obj", b"v 0 0 0\nv 1 nan 0\nv 0 1 0\nf 1 2 3\n", "", ["a.obj", "not a finite number"]),
        (
            "a.stl",
            b"solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 zero 0\n",
            "",
            ["a.stl", "5"],
        ),
        ("a.stl", &billion, "", ["a.stl", "claims 1,000,000,000 triangles and holds 1"]),
        (
            "a.ply",
            b"ply\nformat ascii 1.0\nelement vertex 1000000000\nproperty float x\nend_header\n",
            "",
            ["a.ply", "cut short"],
        ),
        ("a.obj", b"v 0 0 0\nv 200 0 0\nv 0 300 10\nf 1 2 \\\n3\n", "", ["200 × 300 × 10 m", "millimetres"]),
("a.stl", b"SOLID A\nFACET NORMAL 0 0 1\nOUTER LOOP\nVERTEX 0 0 0\nVERTEX 200 0 0\nVERTEX 0 300 10\nENDLOOP\nENDFACET\nENDSOLID A\n", "", ["200 × 300 × 10 m", "millimetres"]),
("a.step", b"ISO", "", ["a.step", ".stl, .obj or .ply"]),
        ("a.obj", triangle.as_bytes(), "", ["200 × 300 × 10 m", "millimetres, set scale = 0.001"]),
        ("a.obj", triangle.as_bytes(), "scale = 1e-6", ["smaller than a particle", "scale = 0.001"]),
        ("a.obj", triangle.as_bytes(), "scale = 0.001\ndensity = 500", ["no volume", "closed mesh"]),
        (
            "a.obj",
            triangle.as_bytes(),
            "scale = 0.001\nposition = [9, 0, 0]",
            ["solid.0 lies outside the tank", "enlarge the tank"],
        ),
        (
            "a.obj",
            triangle.as_bytes(),
            "scale = 0.001\nmotion = { kind = 'spin', rmp = 3 }",
            ["unknown key `rmp`", "did you mean `rpm`?"],
        ),
    ] {
        let file = temporary(name, content);
        let scene = Scene::parse("scene.toml", &format!("[[solid]]\nfile = {:?}\n{keys}", file.path()), &[]);
        let message = scene.and_then(|scene| Model::new(&scene, 2000)).expect_err(expected[1]).to_string();
        assert!(expected.iter().all(|part| message.contains(part)), "{message}");
    }
}

#[test]
fn edits_go_into_the_users_file_and_leave_the_rest_of_it() {
    let before = "# Mine\n[[solid]]\n# A ball\ncenter = [1, 0.2, 0.3]   # here\nradius = 0.1\n\n[[solid]]\nmax = [0.1, 0.1, 0.1]\n";
    let file = temporary("mine.toml", before);
    let mut source =
        SceneSource::new(Location::File(file.path().into()), &["solid.0.radius=0.15".into()]).unwrap();
    let settings = source.load().unwrap().settings;
    let solid = |index| ObjectId { list: List::Solid, index };
    for edit in [
        Edit::Move(solid(0), DVec3::new(0.1, 0.0, 0.0)),
        Edit::Change(solid(0), vec![("motion.kind".into(), Some("'sway'".into()))]),
        Edit::Remove(solid(1)),
        Edit::Add(List::Emitter, vec![("speed".into(), Some("3".into()))]),
    ] {
        source.edit(&settings, Some(&edit)).unwrap();
    }
    assert_eq!(std::fs::read_to_string(file.path()).unwrap(), before);

    let saved = source.save().unwrap();
    let text = std::fs::read_to_string(file.path()).unwrap();
    assert!(text.contains("# Mine\n[[solid]]\n# A ball\ncenter = [1.1, 0.2, 0.3] # here\nradius = 0.15\nmotion = { kind = 'sway' }\n"), "{text}");
    // The column that the scene had by default stays, though an emitter would end that default.
    assert_eq!((saved.solids.len(), saved.emitters[0].speed, &saved.fills), (1, 3.0, &scene("", &[]).fills));
}

#[test]
fn edits_keep_comments_thin_walls_and_what_set_gave() {
    let file = temporary(
        "mine.toml",
        "# Title\n[[solid]]\nradius = 0.1\n\n[[solid]]\nmin = [1, 0.16, 0]\nmax = [1.2, 0.1604, 0.2]\n",
    );
    let overrides = ["solid.1.friction=0.5".into(), "domain.motion.kind=sway".into()];
    let mut source = SceneSource::new(Location::File(file.path().into()), &overrides).unwrap();
    let first = source.load().unwrap();
    let solid = |index| ObjectId { list: List::Solid, index };
    assert_eq!(source.edit(&first.settings, None).unwrap().solids, first.solids);
    for edit in
        [Edit::Remove(solid(0)), Edit::Move(solid(0), DVec3::Y / 3.0), Edit::Change(solid(1), Vec::new())]
    {
        source.edit(&first.settings, Some(&edit)).unwrap();
    }
    assert!(!source.edit(&first.settings, None).unwrap().has_contents_of(&first));
    let saved = source.save().unwrap();
    assert!(std::fs::read_to_string(file.path()).unwrap().starts_with("# Title\n"));
    assert!(saved.solids.len() == 1 && saved.motion == first.motion && saved.motion != Motion::Still);
    assert!((saved.solids[0].shape.bounds().size().y - 0.0004).abs() < 1e-12);
}

#[test]
fn a_solid_on_a_periodic_seam_displaces_liquid_at_both_ends() {
    let count = |height: f64| {
        let text = format!(
            "domain = {{ max = [1, 1, 1], periodic = ['y'] }}\nfluid.spacing = 0.05\n[[fill]]\n[[solid]]\nmin = [0, {}, 0]\nmax = [1, {}, 1]",
            height - 0.2,
            height + 0.2
        );
        Model::new(&scene(&text, &[]), 0).unwrap().particles
    };
    assert_eq!([count(0.0), count(0.5)], [12 * 20 * 20; 2]);
}

#[test]
fn likely_mistakes_are_named() {
    for (text, expected) in [
        ("[[emitter]]\nat = [0.8, 0.5, 0.3]\n[[solid]]\nshape = 'sphere'", "emitter.0 has a wall or a solid"),
        ("[[emitter]]\nat = [1.6, 0.5, 0.3]", "emitter.0 has a wall or a solid"),
        ("[[solid]]\nfile = 'builtin:glass.obj'\nscale = 5", "over twice the tank's size"),
        ("[[solid]]\nfile = 'builtin:glass.obj'\nscale = 0.3\nhollow = true", "take out `hollow`"),
    ] {
        let model = Scene::parse("scene.toml", text, &[]).and_then(|scene| Model::new(&scene, 2000));
        let told = model.map_or_else(|error| error.to_string(), |model| model.notes.concat());
        assert!(told.contains(expected), "{text}: {told}");
    }
}
