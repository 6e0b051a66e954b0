//! The speed of drawing, in each style.

use std::time::{Duration, Instant};

use serde_json::{Map, Value as Json};

use crate::error::Result;
use crate::param::{Style, Value, view};
use crate::render::{Detail, Gl, Offscreen, Sharing, Stager};
use crate::session::{Command, Session};

const SIZE: (u32, u32) = (1920, 1080);

/// Frames of each style, after one that builds and allocates; fewer if they take this long.
const FRAMES: u32 = 30;
const LONGEST: Duration = Duration::from_secs(3);

/// The milliseconds of a frame in each style, and how many of them OpenCL takes to fill the vertex
/// buffer. A traced frame is its first pass.
pub fn milliseconds(session: &mut Session, gl: &Gl, sharing: &Sharing) -> Result<Map<String, Json>> {
    let mut screen = Offscreen::new(gl, sharing, session.simulation.capacity(), SIZE)?;
    let (mut stager, mut times) =
        (Stager::new(&sharing.gpu, &session.simulation, &session.scene), Map::new());
    for style in [Style::Water, Style::Traced, Style::Particles] {
        session.apply(Command::Set(&view::style, Value::Word(style.word())))?;
        let detail = Detail { tracing: Some(Duration::MAX), ..Detail::full(session.settings.view.quality) };
        let mut frame = || {
            let start = Instant::now();
            stager.show(
                &session.simulation,
                &session.settings,
                session.seconds(),
                None,
                &screen.vertices.writer,
            )?;
            let filling = start.elapsed();
            screen.draw(&session.settings.camera, detail).map(|()| (start.elapsed(), filling))
        };
        frame()?;
        let (mut frames, mut whole, mut filling) = (0, Duration::ZERO, Duration::ZERO);
        while frames < FRAMES && whole < LONGEST {
            let took = frame()?;
            (frames, whole, filling) = (frames + 1, whole + took.0, filling + took.1);
        }
        for (name, time) in
            [(style.word().to_owned(), whole), (format!("{}, filling", style.word()), filling)]
        {
            times.insert(name, (1e3 * (time / frames).as_secs_f64()).into());
        }
    }
    Ok(times)
}
