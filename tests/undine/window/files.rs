//! New, Save As, and the buttons that do what a dropped file does.

use super::{Desktop, Project, SMALL};
use crate::support::*;

const NO_LIQUID: &str = "the tank has no liquid";

fn tetrahedron() -> String {
    obj(
        &[[0.0; 3], [0.3, 0.0, 0.0], [0.0, 0.2, 0.0], [0.0, 0.0, 0.2]],
        &[vec![0, 2, 1], vec![0, 1, 3], vec![0, 3, 2], vec![1, 2, 3]],
    )
}

#[test]
fn a_new_tank_is_empty_and_is_saved_opened_filled_and_emptied() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let window = desktop.open(project.folder(), "");
    window.press("ctrl+n").wait_for(NO_LIQUID).wait_for_start().press("space");
    assert!(window.value("Scene") == "untitled" && !window.shows("fill.0"));
    window
        .click("Look")
        .click("particles")
        .press("ctrl+s")
        .type_text("b")
        .press("Return")
        .wait_for("Saved to");
    window.ask_to_close();
    assert_eq!(window.closed()["particles"], 0);

    let window = desktop.open(project.folder(), "b.toml --set fluid.particles=1000");
    window
        .wait_for(NO_LIQUID)
        .press("space")
        .click("Objects")
        .click("+ fill")
        .click("sphere")
        .wait_for_start();
    assert!(window.shows("fill.0") && !window.shows(NO_LIQUID));
    window.click("Delete").wait_for(NO_LIQUID);
    assert!(!window.shows("fill.0"));
    assert_eq!(window.interrupted()["particles"], 0);
}

#[test]
fn save_as_asks_before_it_replaces_a_file_and_the_mesh_is_found_from_the_new_folder() {
    let text = format!("{SMALL}[[solid]]\nfile = \"hull.obj\"\n");
    let (desktop, project) = (Desktop::new(), Project::new(&text));
    project.write("hull.obj", &tetrahedron());
    project.write("a/b.toml", "# Precious");
    let window = desktop.open(project.folder(), "");
    window.press("space").click("Objects").click("+ emitter").wait_for_start();
    window.press("ctrl+shift+s").type_text("a/b.toml").press("Return").wait_for("already exists");
    window.click("Cancel").click("Cancel");
    window.click("Scene").click("Save As…").type_text("a/b").press("Return").wait_for("already exists");
    assert_eq!(project.read("a/b.toml"), "# Precious");
    window.click("Cancel").wait_for("Save the scene as").type_text("b").press("Return");
    window.click("Overwrite");
    window.wait_for_value("Scene", "b.toml in a");
    assert!(project.read("a/b.toml").contains("[[emitter]]") && project.read("config.toml") == text);

    window.click("Undo").wait_for_start().click("Save");
    assert_eq!(project.read("a/b.toml"), text.replace("hull", "../hull"));
}

#[test]
fn buttons_add_a_mesh_a_motion_table_and_a_measured_curve() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    project.write("hull.obj", &tetrahedron());
    project.write("path.csv", "t,x\n0,0\n1,0.2\n");
    let window = desktop.open(project.folder(), "");
    window.press("space").click("Objects").click("Add mesh…").wait_for("hull.obj");
    assert!(!window.shows("path.csv"));
    window.pick("hull.obj").click("Add").click("Motion table…");
    window.pick("path.csv").wait_for_start().click("Save");
    assert_eq!([window.value("file"), window.value("motion.file")], ["hull.obj", "path.csv"]);
    let saved = project.read("config.toml");
    assert!(saved.contains("file = \"hull.obj\"") && saved.contains("file = \"path.csv\""), "{saved}");

    window.click("Plots").click("Compare…").pick("path.csv");
    assert!(window.value("Measured curve").ends_with("path.csv") && !window.shows("Cannot use"));
}
