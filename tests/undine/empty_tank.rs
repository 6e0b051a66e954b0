//! A tank with no liquid: `fill = []`.

use undine::scene::{EMPTY_TANK, Edit, List, Location, ObjectId, Scene, SceneSource};

use crate::support::*;
use crate::window::Project;

const BALL: &str = "[[solid]]\ncenter = [0.8, 0.6, 0.3]\nradius = 0.1\ndensity = 500\n";

/// The scene after `edits`, and the text that a save then writes.
fn edited(text: &str, set: &[&str], edits: &[Edit]) -> (Scene, String) {
    let (file, set) = (temporary(".toml", text), Vec::from_iter(set.iter().map(|set| set.to_string())));
    let mut source = SceneSource::new(Location::File(file.path().into()), &set).unwrap();
    let settings = source.load().unwrap().settings;
    for edit in edits.iter().map(Some).chain([None]) {
        source.edit(&settings, edit).unwrap_or_else(|error| panic!("{error}"));
    }
    (source.save().unwrap(), std::fs::read_to_string(file.path()).unwrap())
}

fn remove(list: List) -> Edit {
    Edit::Remove(ObjectId { list, index: 0 })
}

#[test]
fn only_a_scene_that_says_nothing_of_fills_gets_the_column() {
    for (text, fills) in [("", 1), ("emitter = []", 1), (BALL, 1), ("fill = []", 0), ("FILL = []", 0)] {
        assert_eq!(scene(text, &[]).fills.len(), fills, "{text}");
    }
    assert!(scene(&scene("fill = []", &[]).to_toml("", |_| None), &[]).is_dry());
}

#[test]
fn deleting_the_last_liquid_leaves_the_tank_empty_and_the_comments_in_place() {
    for (text, list) in [
        ("# Title\n", List::Fill),
        ("# Title", List::Fill),
        ("# Title\n\n# Tank\n[domain]\nfriction = 1\n", List::Fill),
        ("# Title\n[[fill]]\n", List::Fill),
        ("# Title\r\n\r\n[liquid.oil]\r\nro0 = 900\r\n\r\n# Tank\r\n[[Fill]]\r\n", List::Fill),
        ("# Title\nfill = [{ radius = 0.1 }]\n", List::Fill),
        ("# Title\nfluid.ro0 = 900\n# Tank\nfill = [{ radius = 0.1 }]\n", List::Fill),
        ("# Title\n[[emitter]]\n", List::Emitter),
        ("# Title\nfill = []\n[[emitter]]\n", List::Emitter),
    ] {
        let (saved, written) = edited(text, &[], &[remove(list)]);
        assert!(saved.is_dry() && scene(&written, &[]).is_dry(), "{written}");
        assert!(
            written.starts_with("# Title") && written.contains("# Tank") == text.contains("# Tank"),
            "{written}"
        );
    }
    assert!(edited("[[fill]]", &["fill=[]"], &[]).0.is_dry());
    assert_eq!(edited("# Title\n", &[], &[]).1, "# Title\n");
}

#[test]
fn an_empty_tank_takes_objects_and_nothing_more() {
    // A spring needs a body.
    for list in List::ALL.into_iter().filter(|&list| list != List::Spring) {
        let add = Edit::Add(list, vec![]);
        let (saved, written) = edited(EMPTY_TANK.text, &[], std::slice::from_ref(&add));
        assert!(saved.objects.len() == 1 && saved.objects[0].id.list == list, "{written}");
        assert!(written.starts_with("# Units"), "{written}");
        assert_eq!(
            edited(EMPTY_TANK.text, &[], &[add, remove(list)]).1.trim_end(),
            EMPTY_TANK.text.trim_end()
        );
    }
}

#[test]
fn an_empty_tank_is_checked_run_written_and_resumed() {
    let probes =
        "probe = [{ kind = 'pressure' }, { kind = 'height' }, { kind = 'front' }, { kind = 'force' }]";
    let project =
        Project::new(&format!("fill = []\n{probes}\noutput = {{ surface = true, foam = true }}\n{BALL}"));
    let run = |arguments: &str| json(undine(project.folder(), arguments));
    let checked = run("check");
    assert!(checked["particles"] == 0 && checked["time_step"].as_f64().unwrap() > 0.0, "{checked}");
    for (method, more) in [("wcsph", "--set fluid.viscosity=50 --set fluid.surface_tension=1"), ("dfsph", "")]
    {
        let set = format!("--set fluid.particles=2000 --set solver.method={method} {more}");
        run(&format!("run --seconds 0.1 --out {method} {set}"));
        let resumed = run(&format!("resume {method}/checkpoint.undine --seconds 0.2 --out {method}"));
        // JSON has null for what is not finite.
        assert!(resumed["particles"] == 0 && !resumed.to_string().contains("null"), "{resumed}");
        let fall = 0.6 - resumed["solids"][0]["position"][1].as_f64().unwrap();
        assert_within(
            "the ball's fall",
            fall / (0.5 * 9.81 * resumed["seconds"].as_f64().unwrap().powi(2)) - 1.0,
            0.03,
        );
        let rows = project.read(&format!("{method}/probes.csv")).to_lowercase();
        assert!(rows.lines().count() > 40 && !rows.contains("nan") && !rows.contains("inf"), "{rows}");
    }
}

#[test]
fn an_empty_tank_is_drawn_in_every_style() {
    let project = Project::new("fill = []");
    for style in ["water", "traced", "particles"] {
        let arguments =
            format!("render --seconds 0.01 --size 97x64 --out {style}.png --set view.style={style}");
        json(undine(project.folder(), &arguments));
        let rgb = read_png(&project.folder().join(format!("{style}.png"))).2;
        let brightness = mean(rgb.iter().map(|part| f64::from(*part)));
        assert!(blue_share(&rgb) == 0.0 && brightness > 15.0, "{style}: {brightness}");
    }
}
