//! The panel steers a run, and takes pictures of it.

use super::{Desktop, Project, SMALL, wait_until};
use crate::support::*;

#[test]
fn the_panel_and_the_file_steer_the_run() {
    let project = Project::new("# Mine\n[fluid]\nparticles = 2000\nro0 = 1000 # fresh\n");
    let desktop = Desktop::new();
    let window = desktop.open(project.folder(), "");
    window.click("Look").click("particles").click("Settings");
    window
        .drag("Viewport", [100, 0])
        .drag("Density ro0 slider", [-100, 0])
        .click("Save")
        .wait_for("Saved to");
    let saved = project.read("config.toml");
    for expected in ["# Mine\n", "style = \"particles\"", "[camera]\nyaw = ", "ro0 = 100  # fresh"] {
        assert!(saved.contains(expected), "{saved}");
    }

    // A broken file leaves the run alive, and the next good one is taken up.
    project.write("config.toml", "[fluid");
    window.wait_for("not valid TOML");
    project.write("config.toml", &saved.replace("[fluid]", "[fluid]\nviscosity = 2.5"));
    assert!(!window.wait_for_value("Viscosity", "2.5").has_unsaved_edits());
    let report = window.interrupted();
    let fluid = &report["settings"]["fluid"];
    assert!(fluid["ro0"] == 100 && fluid["viscosity"] == 2.5, "{report}");
    assert!(report["steps"].as_u64().unwrap() > 0 && report["frames"].as_u64().unwrap() > 0);
}

#[test]
fn the_window_shows_the_same_run_as_the_command_line() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let shown = json(
        desktop
            .undine(folder.path(), "still --set view.color_by=speed --exit-after 0.5 --screenshot shot.png"),
    );
    let (width, height, rgb) = read_png(&folder.path().join("shot.png"));
    assert!((width, height) == (1280, 720) && blue_share(&rgb) > 0.1);

    let run = format!("run still --seconds {} --set fluid.spacing={}", shown["seconds"], shown["spacing"]);
    assert_eq!(json(undine(folder.path(), &run))["state_hash"], shown["state_hash"]);
}

#[test]
fn an_object_is_added_taken_back_and_saved() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let window = desktop.open(project.folder(), "");
    window.click("Objects").click("+ emitter").wait_for_start().click("Save").wait_for_start();
    assert!(project.read("config.toml").contains("[[emitter]]"));
    assert!(window.click("Undo").wait_for_start().has_unsaved_edits());
    window.click("Save");
    assert_eq!(project.read("config.toml"), SMALL);
}

#[test]
fn the_window_takes_a_picture_and_finishes_its_video_when_it_closes() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let window = desktop.open(folder.path(), "--set fluid.particles=1000");
    window.click("Picture").wait_for("Saved picture-1.png");
    assert!(blue_share(&read_png(&folder.path().join("picture-1.png")).2) > 0.01);
    window.click("Record").wait_for("Stop");
    wait_until("the video has frames", || !window.shows("Stop  0.0 s"));
    window.interrupted();
    assert!(matches!(crate::pictures::video(&folder.path().join("video-1.mp4")), [904, 694, 1..=u32::MAX]));
}

#[test]
fn the_list_of_controls_replaces_no_file_unasked() {
    let project = Project::new(SMALL);
    assert_refused(undine(project.folder(), "--controls config.toml"), 2, "pass --force");
    assert_eq!(project.read("config.toml"), SMALL);
}
