//! Each style's picture, and video.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tempfile::tempdir;

use crate::support::*;

const WIDTH: usize = 320;

fn picture(arguments: &str) -> Vec<u8> {
    let folder = tempdir().unwrap();
    json(undine(folder.path(), &format!("render {arguments} --out a.png --size {WIDTH}x180")));
    read_png(&folder.path().join("a.png")).2
}

/// The mean difference in levels of 255, over the picture and over its worst square of 20 pixels.
fn difference(a: &[u8], b: &[u8]) -> (f64, f64) {
    let mut squares = vec![0.0; a.len() / 1200];
    for (index, (a, b)) in a.iter().zip(b).enumerate() {
        squares[index / 3 / WIDTH / 20 * (WIDTH / 20) + index / 3 % WIDTH / 20] +=
            f64::from(a.abs_diff(*b)) / 1200.0;
    }
    (mean(squares.iter().copied()), squares.into_iter().fold(0.0, f64::max))
}

/// The references are from before the splash, which differs between devices. To renew one, run the command that a failure prints.
#[test]
fn each_style_matches_its_reference() {
    for style in ["water", "traced", "particles"] {
        let arguments = format!("boats --seconds 0.1 --set fluid.particles=8000 --set view.style={style}");
        let path = format!("tests/pictures/{style}.png");
        println!("undine render {arguments} --size {WIDTH}x180 --out {path} --force");
        let (overall, worst) = difference(&picture(&arguments), &read_png(Path::new(&path)).2);
        assert_within(&format!("{style}, mean difference"), overall, 1.0);
        assert_within(&format!("{style}, worst square"), worst, 6.0);
    }
}

/// The traced style knows no splats and no filter, so it shows what a flat pool looks like.
#[test]
fn a_calm_pool_looks_the_same_in_both_styles_and_at_any_scale() {
    let pool = |scale: f64, settings: &str| {
        let size = |height: f64| [0.6, height, 0.4].map(|side| side * scale);
        let text = format!(
            "domain.max = {:?}\nfluid.particles = 4000\nfill = [{{ max = {:?} }}]",
            size(0.3),
            size(0.15)
        );
        let file = temporary(".toml", &text);
        picture(&format!("{} --seconds {} {settings}", file.path().display(), scale.sqrt()))
    };
    let water = pool(1.0, "");
    assert_within("water against traced", difference(&water, &pool(1.0, "--set view.style=traced")).0, 3.0);
    for scale in [0.01, 100.0] {
        assert_within("another scale", difference(&water, &pool(scale, "--set fluid.viscosity=0")).0, 1.0);
    }
    for change in
        ["view.color=[0.9,0.5,0.1]", "view.clarity=0.1", "view.sun=0", "camera.yaw=60", "view.cut=[0.5,0,0]"]
    {
        assert!(difference(&water, &pool(1.0, &format!("--set {change}"))).0 > 3.0, "{change}");
    }
}

#[test]
fn foam_forms_in_a_splash_only_and_leaves_the_liquid_alone() {
    let foam = |scene: &str, amount: &str| {
        let mut session = session(scene, &["fluid.particles=3000", "view.style=water", amount]);
        session.is_drawn = true;
        session.run_to(1.2).unwrap();
        let foam = session.simulation.foam(1.2).unwrap();
        // The left of the tank has no more than a film, and spray lands soon.
        assert!(foam.iter().filter(|at| at.x < 0.4 && at.y > 0.3).count() <= foam.len() / 50);
        (foam.len(), session.simulation.state_hash().unwrap())
    };
    let [none, some, much] =
        ["view.foam=0", "view.foam=1", "view.foam=4"].map(|amount| foam("dam-break", amount));
    assert!(none.0 == 0 && some.0 > 300 && much.0 > some.0 && none.1 == some.1 && none.1 == much.1);
    assert_eq!(foam("still", "view.foam=4").0, 0);
}

/// Width, height and frames, as ffprobe decodes them.
pub fn video(path: &Path) -> [u32; 3] {
    let arguments =
        "-v error -count_frames -show_entries stream=width,height,nb_read_frames -of csv=p=0 -i pipe:0";
    let output = Command::new("ffprobe")
        .args(arguments.split(' '))
        .stdin(std::fs::File::open(path).unwrap())
        .output()
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    Vec::from_iter(text.trim().split(',').map(|number| number.parse().unwrap())).try_into().unwrap()
}

const SMALL: &str = "render --set fluid.particles=1000 --size 97x64";

#[test]
fn every_kind_of_film_has_its_frames_whatever_its_name() {
    let folder = tempdir().unwrap();
    let render = |seconds: &str, name: &str| {
        let mut command =
            undine(folder.path(), &format!("{SMALL} --set camera.orbit=90 --seconds {seconds}"));
        command.arg(format!("--out={name}"));
        command
    };
    for (name, width) in [("-y $(touch x); 'a' %d é.MP4", 98), ("concat:a|b.gif", 97)] {
        assert_eq!(json(render("0.2", name))["frames"], 7);
        assert_eq!(video(&folder.path().join(name)), [width, 64, 7]);
    }
    // Frame 3 is the picture of 3/30 s.
    json(render("0.2", "f_###.png"));
    json(render("0.1", "still.png"));
    let [frame, still] = ["f_003.png", "still.png"].map(|name| read_png(&folder.path().join(name)).2);
    assert!(mean(frame.iter().zip(&still).map(|(a, b)| a.abs_diff(*b).into())) < 0.02);

    let mut no_ffmpeg = render("0.2", "none.mp4");
    no_ffmpeg.env("PATH", folder.path());
    assert_refused(no_ffmpeg, 1, "install ffmpeg");
    assert_refused(render("0.2", "f_%03d.png"), 2, "--force");
    assert_eq!(folder.path().read_dir().unwrap().count(), 10);
}

#[test]
fn ctrl_c_leaves_a_video_that_plays() {
    let folder = tempdir().unwrap();
    let mut command = undine(folder.path(), &format!("{SMALL} --seconds 1000 --out a.mp4"));
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let mut child = command.stderr(Stdio::null()).spawn().unwrap();
    let deadline = Instant::now() + Duration::from_secs(200);
    while !folder
        .path()
        .read_dir()
        .unwrap()
        .flatten()
        .any(|file| file.metadata().is_ok_and(|file| file.len() > 0))
    {
        assert!(Instant::now() < deadline);
        std::thread::sleep(Duration::from_millis(50));
    }
    // To its whole group, as a terminal sends it.
    assert!(
        Command::new("kill").args(["-INT", "--", &format!("-{}", child.id())]).status().unwrap().success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(video(&folder.path().join("a.mp4"))[2] > 0);
}
