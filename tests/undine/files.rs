//! Meshes that a scene names, and edits to its objects. No device is needed.

use glam::DVec3;
use undine::geometry::Mesh;
use undine::scene::{Edit, List, Location, Motion, ObjectId, Scene, SceneSource};
use undine::sim::Model;

use crate::support::*;

#[test]
fn what_a_mesh_says_of_names_and_materials_never_stops_its_geometry() {
    let corners = [[0f32, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 2.0, 0.0]];
    let floats: Vec<_> = corners.as_flattened().iter().flat_map(|value| value.to_le_bytes()).collect();
    let facet = "facet normal 0 0 1\ncolor 1 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 0\nendloop\nendfacet";
    let ply = |format| {
        format!(
            "ply\ncomment @\nformat {format} 1.0\nobj_info @\nMade by @\nelement vertex 3\nproperty float x\n\
             property float y\nproperty float z\nelement face 1\nproperty list uchar int vertex_indices\n\
             property uchar scalar_@\nelement material_@ 0\nend_header\n"
        )
        .into_bytes()
    };
    let obj = "# @\nv 0 0 0 1 0 0 1\nmtllib @\nv 1 0 0 # @\no @\ng @\nv 0 2 0\nvt 0\nusemtl @\ns @\nf 1/1/7 2/1/7 3/1/7 # @\n";
    let long = [[b'x'; 77].as_slice(), &[1; 9]].concat();
    for label in
        [&b""[..], "Gehäuse 部品".as_bytes(), b"Gr\xf6\xdfe", b"C:\\parts\\", b"a\0\0", b"end_header", &long]
    {
        let labelled = |text: &[u8]| Vec::from_iter(text.split(|&byte| byte == b'@')).join(label);
        let mut title = labelled(b"solid @\nfacet normal\n");
        title.resize(80, 0);
        let corner_numbers = [0u32, 1, 2].map(u32::to_le_bytes).concat();
        for (extension, bytes) in [
            ("obj", labelled(obj.as_bytes())),
            ("obj", labelled(obj.replace('\n', "\r").as_bytes())),
            ("stl", labelled(format!("solid @\n{facet}\nendsolid @\n").as_bytes())),
            ("stl", labelled(format!("; @\nsolid\r\n{facet}\nendsolid\n# @").as_bytes())),
            ("stl", [&title[..], &[1, 0, 0, 0], &[0; 12], &floats, &[0; 2]].concat()),
            ("ply", [labelled(&ply("ascii")), b"0 0 0\n1 0 0\n0 2 0\n3 0 1 2 9\n".into()].concat()),
            (
                "ply",
                [&labelled(&ply("binary_little_endian"))[..], &floats, &[3], &corner_numbers, &[9]].concat(),
            ),
        ] {
            let triangles = Mesh::parse(extension, &bytes).map(|mesh| Vec::from_iter(mesh.triangles()));
            let expected = corners.map(|corner| DVec3::from(corner.map(f64::from)));
            assert_eq!(triangles, Ok(vec![expected]), "{:?}", String::from_utf8_lossy(&bytes));
        }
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
        ("a.obj", triangle.as_bytes(), "scale = 0.001\ndensity = 500", ["no volume", "give its `mass`"]),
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
