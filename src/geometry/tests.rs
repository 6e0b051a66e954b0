use std::f64::consts::PI;

use glam::{DAffine3, DQuat, DVec3};

use super::*;

fn unit_point(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| random.f64()))
}

fn triangles_of(shape: &Shape) -> Vec<[DVec3; 3]> {
    let surface = shape.surface();
    surface
        .mesh
        .triangles()
        .map(|corners| corners.map(|corner| surface.placement.transform_point3(corner)))
        .collect()
}

fn cube(min: f64, max: f64) -> Vec<[DVec3; 3]> {
    triangles_of(&Shape::Box(Bounds { min: DVec3::splat(min), max: DVec3::splat(max) }))
}

/// As an STL file holds them: no shared vertices, and here wound any way.
fn soup(triangles: &[[DVec3; 3]]) -> Shape {
    let faces = (0..triangles.len() as u32)
        .map(|n| if n % 3 == 0 { [3 * n, 3 * n + 2, 3 * n + 1] } else { [3 * n, 3 * n + 1, 3 * n + 2] });
    Shape::Mesh(PlacedMesh::new(Mesh::new(triangles.concat(), faces.collect()).into(), DAffine3::IDENTITY))
}

fn volume(shape: &Shape, openings: Openings) -> f64 {
    MassProperties::of(shape, openings).map_or(0.0, |mass| mass.volume)
}

#[test]
fn spans_and_bounds_agree_with_the_definition_of_a_cylinder() {
    let (mut random, mut inside_count) = (fastrand::Rng::with_seed(1), 0);
    for case in 0..3000 {
        let from = unit_point(&mut random);
        let to = if case % 2 == 0 { unit_point(&mut random) } else { from + 0.5 * DVec3::AXES[case % 3] };
        let (shape, probe) = (Shape::Cylinder { from, to, radius: 0.3 }, unit_point(&mut random));
        let share = (probe - from).dot(to - from) / (to - from).length_squared();
        let inside = (0.0..1.0).contains(&share) && probe.distance(from.lerp(to, share)) < 0.3;
        for axis in 0..3 {
            assert_eq!(
                shape
                    .spans(Line::along(axis, probe), Openings::Open)
                    .iter()
                    .any(|span| span.contains(&probe[axis])),
                inside
            );
        }
        assert!(!inside || probe.clamp(shape.bounds().min, shape.bounds().max) == probe);
        inside_count += usize::from(inside);
    }
    assert!(inside_count > 100);
}

#[test]
fn flawed_meshes_enclose_what_they_were_meant_to() {
    let ball = triangles_of(&Shape::Sphere { center: DVec3::ZERO, radius: 1.0 });
    let whole = volume(&soup(&ball), Openings::Open);
    let without = |gone: &dyn Fn(DVec3) -> bool| {
        ball.iter().copied().filter(|corners| !gone(corners[0])).collect::<Vec<_>>()
    };
    let slivers: Vec<_> =
        cube(0.0, 1.0).iter().flat_map(|&[a, b, c]| [[a, b, c], [c, b, a], [a, a, b]]).collect();
    let mirrored =
        cube(0.0, 1.0).iter().map(|corners| corners.map(|corner| corner.with_y(-corner.y))).collect();
    let [a, b, c] = cube(0.0, 1.0)[0];
    let t_junction = [&cube(0.0, 1.0)[1..], &[[a, a.midpoint(b), c], [a.midpoint(b), b, c]]].concat();
    for (name, triangles, expected) in [
        ("a small hole", without(&|corner| corner.distance(DVec3::X) < 0.2), whole),
        ("doubled and empty faces", slivers, 1.0),
        ("bodies that share a wall", [cube(0.0, 1.0), mirrored].concat(), 2.0),
        ("a T-junction", t_junction, 1.0),
        ("bodies that overlap", [cube(0.0, 1.0), cube(0.5, 1.5)].concat(), 1.875),
        (
            "a cavity with a core",
            [cube(0.0, 1.0), cube(0.1, 0.9), cube(0.3, 0.7)].concat(),
            1.0 - 0.512 + 0.064,
        ),
        ("a bowl", without(&|corner| corner.y > 0.3), 0.0),
    ] {
        let found = volume(&soup(&triangles), Openings::Open);
        assert!((found - expected).abs() < 0.004 * expected + 1e-9, "{name}: {found}");
    }
    assert!(
        (volume(&soup(&[cube(0.0, 1.0), cube(0.25, 0.75)].concat()), Openings::Held) - 0.125).abs() < 0.002
    );
    let bowl = soup(
        &ball
            .iter()
            .copied()
            .filter(|corners| corners.iter().all(|corner| corner.y < 1e-6))
            .collect::<Vec<_>>(),
    );
    assert!((volume(&bowl, Openings::Lidded) / whole - 0.5).abs() < 0.002);
}

#[test]
fn a_line_through_edges_and_corners_enters_once() {
    let stacked = soup(&cube(0.0, 1.0));
    for (x, z) in [(0.5, 0.5), (0.25, 0.25), (0.25, 0.75)] {
        assert_eq!(stacked.spans(Line::along(1, DVec3::new(x, 0.0, z)), Openings::Open), [0.0..1.0]);
    }
    let ball = soup(&triangles_of(&Shape::Sphere { center: DVec3::ZERO, radius: 1.0 }));
    assert_eq!(ball.spans(Line::along(1, DVec3::ZERO), Openings::Open), [-1.0..1.0]);
}

#[test]
fn inertia_is_that_of_the_textbook() {
    let (from, to, radius) = (DVec3::new(1.0, 2.0, 3.0), DVec3::new(2.0, 4.0, 5.0), 0.5);
    let mass = MassProperties::of(&Shape::Cylinder { from, to, radius }, Openings::Open).unwrap();
    let (volume, (axes, moments)) = (PI * 0.25 * 3.0, principal_axes(mass.inertia));
    assert!((mass.volume / volume - 1.0).abs() < 0.002 && mass.center.distance(from.midpoint(to)) < 0.002);
    assert!((axes * DVec3::AXES[moments.min_position()]).dot(to - from).abs() > 2.999);
    assert!(
        (moments.min_element() / (volume * 0.125) - 1.0).abs() < 0.01
            && (moments.max_element() / (volume * 9.75 / 12.0) - 1.0).abs() < 0.01
    );
}

#[test]
fn a_coarsened_mesh_stays_closed_and_keeps_its_shape() {
    let ball = Shape::Sphere { center: DVec3::ZERO, radius: 1.0 }.surface();
    let coarse = ball.mesh.coarsened(DAffine3::from_quat(DQuat::from_rotation_x(0.4)), 0.35);
    assert!(coarse.triangles().len() < ball.mesh.triangles().len() / 4);
    let coarse = Shape::Mesh(PlacedMesh::new(coarse.into(), DAffine3::IDENTITY));
    assert!((volume(&coarse, Openings::Open) / (4.0 / 3.0 * PI) - 1.0).abs() < 0.12);
}

#[test]
fn the_three_formats_give_the_same_concave_prism() {
    // An L of area 3, 2 high; a fan from its first corner would cover the bay.
    let outline = [[2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0], [0.0, 0.0], [2.0f32, 0.0]];
    let vertices: Vec<_> = [0.0, 2.0].iter().flat_map(|&y| outline.map(|[x, z]| [x, y, z])).collect();
    let mut faces = vec![(0..6).collect::<Vec<i32>>(), (6..12).collect()];
    faces.extend((0..6).map(|n| vec![n, (n + 1) % 6, (n + 1) % 6 + 6, n + 6]));
    let words = |numbers: &mut dyn Iterator<Item = f32>| {
        numbers.map(|number| format!(" {number}")).collect::<String>()
    };
    let points = |start: &str| {
        vertices
            .iter()
            .map(|vertex| format!("{start}{}\r\n", words(&mut vertex.iter().copied())))
            .collect::<String>()
    };
    let obj = format!(
        "mtllib absent.mtl\r\n{}{}",
        points("v"),
        faces
            .iter()
            .map(|face| format!("f{}\r\n", words(&mut face.iter().map(|n| (n - 12) as f32))))
            .collect::<String>()
    );
    let header = |format: &str| {
        format!(
            "ply\nformat {format} 1.0\nelement vertex 12\nproperty float x\nproperty float y\nproperty float z\nelement face 8\nproperty list uchar int vertex_indices\nend_header\n"
        )
    };
    let text_ply = header("ascii")
        + &points("").replace("\r\n ", "\n")[1..]
        + &faces
            .iter()
            .map(|face| format!("{}{}\n", face.len(), words(&mut face.iter().map(|&n| n as f32))))
            .collect::<String>();
    let mut binary_ply = header("binary_big_endian").into_bytes();
    binary_ply.extend(vertices.as_flattened().iter().flat_map(|number| number.to_be_bytes()));
    faces.iter().for_each(|face| {
        binary_ply.extend([face.len() as u8].into_iter().chain(face.iter().flat_map(|n| n.to_be_bytes())))
    });

    let triangles: Vec<_> = Mesh::parse("obj", obj.as_bytes())
        .unwrap()
        .triangles()
        .map(|corners| corners.map(|corner| corner.as_vec3()))
        .collect();
    let facet = |corners: &[glam::Vec3; 3]| {
        format!(
            "facet normal 0 0 0\nouter loop\n{}endloop\nendfacet\n",
            corners.map(|c| format!("vertex {} {} {}\n", c.x, c.y, c.z)).concat()
        )
    };
    let text_stl = triangles
        .chunks(7)
        .map(|part| format!("solid\tpart\n{}endsolid\n", part.iter().map(facet).collect::<String>()))
        .collect::<String>();
    let mut binary_stl =
        [format!("{:<80}", "solid, but binary").as_bytes(), &(triangles.len() as u32).to_le_bytes()].concat();
    triangles
        .iter()
        .for_each(|corners| binary_stl.extend([&[0; 12], bytemuck::bytes_of(corners), &[0; 2]].concat()));

    let files = [
        ("OBJ", obj.into_bytes()),
        ("ply", text_ply.into_bytes()),
        ("ply", binary_ply),
        ("stl", text_stl.into_bytes()),
        ("STL", binary_stl),
    ];
    let mut random = fastrand::Rng::with_seed(5);
    for (extension, bytes) in files {
        let mesh = Mesh::parse(extension, &bytes).unwrap_or_else(|reason| panic!("{extension}: {reason}"));
        let area: f64 = mesh.triangles().map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum();
        assert!(
            (area - 22.0).abs() < 1e-9
                && (volume(&Shape::Mesh(PlacedMesh::new(mesh.into(), DAffine3::IDENTITY)), Openings::Open)
                    - 6.0)
                    .abs()
                    < 0.01
        );

        // Damage must never panic, and often be noticed.
        let damaged = (0..400).map(|_| {
            let mut bytes =
                bytes[..if random.bool() { bytes.len() } else { random.usize(1..bytes.len()) }].to_vec();
            let at = random.usize(..bytes.len());
            bytes[at] = if random.bool() { random.u8(..) } else { b"-09 \n/"[random.usize(..6)] };
            Mesh::parse(extension, &bytes)
        });
        assert!(damaged.filter(Result::is_err).count() > 100);
    }
}
