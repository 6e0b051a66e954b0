//! No way out of a scene loses an edit without asking.

use super::{Desktop, Project, SMALL, wait_until};
use crate::support::*;

const CLOSING: &str = "Save your edits before closing?";

#[test]
fn closing_asks_about_the_look_the_camera_and_the_output() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let window = desktop.open(project.folder(), "");
    window.press("space").click("Look").click("pressure");
    // A second request is no answer.
    window.ask_to_close().wait_for(CLOSING).ask_to_close().click("Cancel");
    assert!(!window.click("Reset Colour by").has_unsaved_edits());
    window.drag("Viewport", [100, 0]).ask_to_close().click("Cancel");
    assert!(!window.press("f").has_unsaved_edits());
    window.click("Export").click("Surface").press("Escape").ask_to_close().wait_for(CLOSING);
    assert_eq!(project.read("config.toml"), SMALL);
    window.close_with("Save");
    assert!(project.read("config.toml").contains("surface = true"));
}

#[test]
fn a_value_that_is_still_being_typed_is_an_edit_and_discard_leaves_the_file_alone() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let window = desktop.open(project.folder(), "");
    window.click("Viscosity").type_text("2").ask_to_close().wait_for(CLOSING);
    assert_eq!(window.close_with("Discard")["settings"]["fluid"]["viscosity"], 2);
    assert_eq!(project.read("config.toml"), SMALL);
}

#[test]
fn events_overrides_an_orbit_and_what_was_undone_are_no_edits() {
    let text = format!("{SMALL}camera.orbit = 30\nevent = [{{ at = 0.01, set.fluid.viscosity = 2 }}]\n");
    let (desktop, project) = (Desktop::new(), Project::new(&text));
    let window = desktop.open(project.folder(), "--set fluid.ro0=900 --set view.sun=2");
    assert!(!window.wait_for_value("Viscosity", "2").has_unsaved_edits());
    window.click("Objects").click("+ emitter").click("Undo").ask_to_close();
    window.closed();
}

#[test]
fn what_a_checkpoint_was_saved_or_opened_with_is_no_edit() {
    let (desktop, project) = (Desktop::new(), Project::new(""));
    let mut run = session(SMALL, &[]);
    let thicker =
        undine::session::Command::Set(&undine::param::fluid::viscosity, undine::param::Value::Number(2.0));
    run.apply(thicker).unwrap();
    run.save_checkpoint(&project.folder().join("a.undine")).unwrap();
    let window = desktop.open(project.folder(), "a.undine --set fluid.ro0=900");
    assert!(!window.wait_for_value("Viscosity", "2").has_unsaved_edits());
    window.click("Open…").pick("a.undine").wait_for_value("Density ro0", "1000").press("ctrl+s");
    window.wait_for("Save the scene as").click("Cancel").ask_to_close();
    window.closed();
}

#[test]
fn ctrl_s_takes_the_value_that_is_being_typed() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let window = desktop.open(project.folder(), "");
    window.press("space").click("Viscosity").type_text("2").press("ctrl+s").wait_for("Saved to");
    assert!(project.read("config.toml").contains("viscosity = 2"));
    window.click("Objects").click("+ emitter").wait_for_start().click("speed").type_text("3").press("ctrl+s");
    wait_until("the speed is saved", || project.read("config.toml").contains("speed = 3"));
}

#[test]
fn a_window_that_fails_leaves_the_edits_in_a_new_file() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    project.write("recovered-1.toml", "# Mine");
    let mut command = desktop.undine(project.folder(), "");
    command.stderr(std::fs::File::create(project.folder().join("log")).unwrap());
    let window = desktop.open_with(command);
    window.press("space").click("Objects").click("+ emitter").wait_for_start();
    window.click("Settings").set("Viscosity", "2");
    window.fail();
    let recovered = project.read("recovered-2.toml");
    assert!(recovered.contains("viscosity = 2") && recovered.contains("[[emitter]]"));
    assert!(
        project.read("log").contains("edits are in recovered-2.toml") && project.read("config.toml") == SMALL
    );
}

#[test]
fn the_menu_open_a_drop_and_new_each_ask() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let other = project.write("other.toml", &format!("{SMALL}fluid.ro0 = 800\n"));
    let window = desktop.open(project.folder(), "");
    window.press("space").set("Viscosity", "2");
    window.click("Scene").click("boats").wait_for("before opening boats?").click("Cancel");
    window.click("Open…").pick("other.toml").wait_for("before opening other.toml?").click("Cancel");
    window.click("Scene").click("New").wait_for("before starting a new scene?").press("Escape");
    assert!(window.value("Viscosity") == "2" && project.read("config.toml") == SMALL);

    window.drop_file(&other).wait_for("before opening other.toml?").click("Save");
    assert!(!window.wait_for_value("Density ro0", "800").wait_for_start().has_unsaved_edits());
    assert!(project.read("config.toml").contains("viscosity = 2"));
    window.set("Viscosity", "3").drop_file(&project.folder().join("config.toml")).click("Discard");
    window.wait_for_value("Viscosity", "2");
    assert!(!project.read("other.toml").contains("viscosity"));
}

#[test]
fn a_save_that_fails_keeps_the_question_and_save_as_answers_it() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let window = desktop.open(project.folder(), "");
    window.press("space").set("Viscosity", "2");
    project.write("config.toml", "[fluid");
    window
        .wait_for("not valid TOML")
        .ask_to_close()
        .wait_for(CLOSING)
        .click("Save")
        .wait_for("Nothing was saved");
    assert!(["error:", "= help:", "not valid TOML"].iter().all(|text| !window.shows(text)));
    window.click("Save As…").click("Cancel").wait_for(CLOSING).click("Save As…").type_text("b.toml");
    window.close_with("Save");
    assert!(project.read("b.toml").contains("viscosity = 2") && project.read("config.toml") == "[fluid");
}

#[test]
fn a_file_that_changes_under_edited_objects_asks_before_it_is_loaded() {
    let (desktop, project) = (Desktop::new(), Project::new(SMALL));
    let window = desktop.open(project.folder(), "");
    window.press("space").click("Objects").click("+ emitter");
    project.write("config.toml", &format!("{SMALL}fluid.ro0 = 800\n"));
    assert!(window.wait_for("has been changed elsewhere").click("Cancel").shows("emitter.0"));
    project.write("config.toml", &format!("{SMALL}fluid.ro0 = 70\n"));
    assert!(!window.click("Discard").shows("emitter.0"));
    window.click("Settings").wait_for_value("Density ro0", "70");
}
