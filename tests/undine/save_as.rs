//! A scene that is saved in another folder.

use undine::scene::{Location, SceneSource};

use crate::support::{obj, session};
use crate::window::Project;

const TABLE: &str = "t,x\n0,0\n1,0.1\n";

#[test]
fn each_relative_path_follows_the_scene_and_the_rest_stays_as_written() {
    let project = Project::new("");
    let whole = project.write("whole.csv", TABLE);
    let text = |tank: &str, solid: &str| {
        format!(
            "# Mine\ndomain.motion.File = \"{tank}\" # rolls\n[[solid]]\nname = 'tank.csv'\nfile = 'builtin:ramp.obj'\n\
             motion = {{ file = \"{solid}\" }}\n[[solid]]\nmotion.file = '{}'\n",
            whole.display()
        )
    };
    project.write("a/tank.csv", TABLE);
    project.write("data/solid.csv", TABLE);
    project.write("b/c/taken.toml", "");
    let first = project.write("a/scene.toml", &text("tank.csv", "../data/solid.csv"));
    // From a link, `..` leads elsewhere than it seems to.
    std::os::unix::fs::symlink(project.folder().join("b/c"), project.folder().join("link")).unwrap();

    let mut source = SceneSource::new(Location::File(first), &[]).unwrap();
    let before = source.load().unwrap();
    for (name, tank, solid) in [
        ("a/beside.toml", "tank.csv", "../data/solid.csv"),
        ("link/far.toml", "../../a/tank.csv", "../../data/solid.csv"),
        ("above.toml", "a/tank.csv", "data/solid.csv"),
    ] {
        assert!(source.save_as(&project.folder().join(name)).unwrap().has_objects_of(&before));
        // A comment keeps its column.
        assert_eq!(project.read(name).replace(' ', ""), text(tank, solid).replace(' ', ""));
    }
}

#[test]
fn a_table_from_the_command_line_follows_too_and_a_failure_changes_nothing() {
    let project = Project::new("");
    project.write("roll.csv", TABLE);
    project.write("b/taken.toml", "");
    let location = Location::File(project.folder().join("config.toml"));
    let mut source = SceneSource::new(location.clone(), &["domain.motion.file=roll.csv".into()]).unwrap();
    let before = source.load().unwrap();
    let refusal = source.save_as(&project.folder().join("nowhere/scene.toml")).unwrap_err();
    assert!(refusal.message.contains("there is no folder") && source.location == location, "{refusal}");
    assert_eq!(source.save_as(&project.folder().join("b/scene.toml")).unwrap().motion, before.motion);
}

fn wedge(length: f64) -> String {
    let corners = [[0.0; 3], [length, 0.0, 0.0], [0.0, 0.2, 0.0], [0.0, 0.0, 0.2]];
    obj(&corners, &[vec![0, 2, 1], vec![0, 1, 3], vec![0, 3, 2], vec![1, 2, 3]])
}

/// So the run goes on.
#[test]
fn a_mesh_is_the_same_from_another_folder() {
    let project = Project::new("[[solid]]\nfile = 'hull.obj'");
    project.write("hull.obj", &wedge(0.3));
    let mut source = SceneSource::new(Location::File(project.folder().join("config.toml")), &[]).unwrap();
    let before = source.load().unwrap();
    assert!(source.save_as(&project.write("b/scene.toml", "")).unwrap().has_objects_of(&before));
}

#[test]
fn a_checkpoints_files_are_copied_out_as_they_were_when_it_was_opened() {
    let project = Project::new("");
    let checkpoint = project.folder().join("a.undine");
    let run_with = |mesh: &str| {
        let (mesh, table) = (project.write("hull.obj", mesh), project.write("path.csv", TABLE));
        let text = format!("fluid.particles = 500\n[[solid]]\nfile = {mesh:?}\nmotion.file = {table:?}");
        session(&text, &[]).save_checkpoint(&checkpoint).unwrap();
    };
    run_with(&wedge(0.3));
    let mut source = SceneSource::new(Location::Checkpoint(checkpoint.clone()), &[]).unwrap();
    let before = source.load().unwrap();
    // As the first release saved it.
    let old = project.write("old.toml", &before.to_toml("", |_| None));
    assert!(project.read("old.toml").contains("a.undine/files/"));
    assert!(SceneSource::new(Location::File(old), &[]).unwrap().load().unwrap().has_objects_of(&before));

    run_with(&wedge(0.45));
    project.write("b/boat-1.obj", "mine");
    assert!(source.save_as(&project.folder().join("b/boat.toml")).unwrap().has_objects_of(&before));
    let saved = project.read("b/boat.toml");
    assert!(saved.contains("file = \"boat-2.obj\"") && saved.contains("file = \"boat-1.csv\""), "{saved}");
    assert!(project.read("b/boat-1.obj") == "mine" && project.read("b/boat-2.obj") == wedge(0.3));
}
