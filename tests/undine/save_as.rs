//! A scene that is saved in another folder.

use undine::scene::{Location, SceneSource};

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
    assert!(refusal.message.starts_with("cannot write") && source.location == location, "{refusal}");
    assert_eq!(source.save_as(&project.folder().join("b/scene.toml")).unwrap().motion, before.motion);
}
