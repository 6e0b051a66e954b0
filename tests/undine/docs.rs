//! The commands, scenes and examples of the docs.

use std::path::Path;
use std::process::Command;

use undine::scene::{BUILT_IN, VALIDATION};

use crate::support::*;
use crate::window::Desktop;

/// The fenced blocks in that language, of all pages.
fn blocks(language: &str) -> Vec<String> {
    let pages = Path::new("docs").read_dir().unwrap().map(|page| page.unwrap().path());
    let pages = pages
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
        .chain(["README.md".into()]);
    let of_page = |text: String| {
        Vec::from_iter(
            text.split("```")
                .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(String::from)),
        )
    };
    pages.flat_map(|page| of_page(std::fs::read_to_string(page).unwrap())).collect()
}

/// The same, but short and small.
fn scaled_down(arguments: &str) -> String {
    let mut words: Vec<_> = arguments.split_whitespace().map(String::from).collect();
    let first = words.first().cloned().unwrap_or_default();
    for place in 1..words.len() {
        match words[place - 1].as_str() {
            "--seconds" => words[place] = (words[place].parse::<f64>().unwrap() / 100.0).to_string(),
            "--size" => words[place] = "64x36".into(),
            _ => {}
        }
    }
    let is_command = [
        "run",
        "render",
        "bench",
        "check",
        "resume",
        "scenes",
        "schema",
        "init",
        "devices",
        "blender-script",
    ]
    .contains(&first.as_str());
    let has_scene =
        ["run", "render", "bench"].contains(&first.as_str()) || !is_command && !first.ends_with(".undine");
    words.extend(has_scene.then(|| "--set fluid.particles=1000".into()));
    words.extend((!is_command).then(|| "--exit-after 0".into()));
    words.extend((first == "bench" && !arguments.contains("--seconds")).then(|| "--seconds 0.01".into()));
    words.join(" ")
}

#[test]
fn each_command_runs() {
    let (desktop, mut count) = (Desktop::new(), 0);
    for block in blocks("sh") {
        let folder = tempfile::tempdir().unwrap();
        for line in block.lines().map(|line| line.split(" #").next().unwrap()) {
            let Some(arguments) = line.strip_prefix("undine").or(line.strip_prefix("scripts/run")) else {
                continue;
            };
            let (arguments, file) = arguments.split_once(" > ").unwrap_or((arguments, "output"));
            let output = desktop.undine(folder.path(), &scaled_down(arguments)).output().unwrap();
            assert!(output.status.success(), "{line}\n{}", String::from_utf8_lossy(&output.stderr));
            std::fs::write(folder.path().join(file.trim()), output.stdout).unwrap();
            count += 1;
        }
    }
    assert!(count >= 10);
}

#[test]
fn each_scene_runs() {
    let (folder, scenes) = (tempfile::tempdir().unwrap(), blocks("toml"));
    let hull = obj(
        &[[0.0; 3], [300.0, 0.0, 0.0], [0.0, 200.0, 0.0], [0.0, 0.0, 200.0]],
        &[vec![0, 2, 1], vec![0, 1, 3], vec![0, 3, 2], vec![1, 2, 3]],
    );
    std::fs::write(folder.path().join("hull.obj"), hull).unwrap();
    for scene in &scenes {
        std::fs::write(folder.path().join("config.toml"), scene).unwrap();
        assert!(
            json(undine(folder.path(), "run --seconds 0.02 --set fluid.particles=1000"))["steps"]
                .as_u64()
                .unwrap()
                > 0
        );
    }
    assert!(scenes.len() >= 5);
}

/// The last number of each line that `example` prints.
fn last_numbers(mut example: Command) -> Vec<f64> {
    let output = example.output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let last = |line: &str| line.rsplit([' ', ',']).find_map(|word| word.parse().ok());
    String::from_utf8(output.stdout).unwrap().lines().filter_map(last).collect()
}

#[test]
fn the_examples_show_a_front_that_advances_and_a_viscosity_that_slows_it() {
    let programs = Path::new(env!("CARGO_BIN_EXE_undine")).parent().unwrap();
    let fronts = last_numbers(Command::new(programs.join("examples/library")));
    assert!(fronts.len() == 3 && fronts.is_sorted_by(|a, b| a < b) && fronts[0] > 0.4, "{fronts:?}");
    let mut sweep = Command::new("examples/sweep.sh");
    sweep.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    let speeds = last_numbers(sweep);
    assert!(speeds.len() == 4 && speeds[1..].is_sorted_by(|a, b| a > b), "{speeds:?}");
}

#[test]
fn another_programs_checker_takes_each_scene_by_the_schema_and_refuses_mistakes() {
    let schema = temporary(".json", &json(undine(Path::new("."), "schema")).to_string());
    let passes = |scenes: &[String]| {
        let files: Vec<_> = scenes.iter().map(|scene| temporary(".toml", scene)).collect();
        let mut checker = Command::new("target/python/bin/check-jsonschema");
        checker.arg("--schemafile").arg(schema.path()).args(files.iter().map(|file| file.path()));
        let output = checker.output().expect("scripts/test installs it");
        if output.status.success() {
            Ok(())
        } else {
            Err(String::from_utf8_lossy(&output.stdout).into_owned())
        }
    };
    let built_in = BUILT_IN.iter().chain(VALIDATION).map(|scene| scene.text);
    let written = built_in.clone().map(|text| scene(text, &[]).to_toml("", |_| None));
    assert_eq!(
        passes(&Vec::from_iter(built_in.map(String::from).chain(written).chain(blocks("toml")))),
        Ok(())
    );
    let table =
        "domain.motion = { file = 'a.dat', columns = ['t', 'rz'], time_zero = 9, angles = 'wrapped' }";
    assert_eq!(passes(&[table.into()]), Ok(()));
    for (mistake, key) in [
        ("fluid.viscocity = 1", "viscocity"),
        ("fluid.ro0 = -1", "ro0"),
        ("[[solid]]\nmotion.rpm = 'fast'", "rpm"),
        ("[[event]]\nset.fluid.spacing = 1", "spacing"),
    ] {
        assert!(passes(&[mistake.into()]).is_err_and(|complaint| complaint.contains(key)), "{mistake}");
    }
}
