//! The cases whose answer was measured. Only a few figures of each are here; `--data` has whole curves.

use super::{Run, Verdict};
use crate::error::Result;
use crate::session::Curve;

/// J. C. Martin and W. J. Moyce, Phil. Trans. R. Soc. A 244, 312–324 (1952), figure 3: the front over
/// the column's width a, against t √(2g/a), for both of their widths.
pub fn martin_moyce(run: &Run) -> Result<Verdict> {
    const FRONT: [[f64; 2]; 9] = [
        [0.832, 1.217],
        [0.849, 1.245],
        [1.212, 1.443],
        [1.219, 1.474],
        [1.602, 1.884],
        [1.997, 2.292],
        [2.283, 2.689],
        [2.547, 2.995],
        [2.950, 3.728],
    ];
    // Their origin of time is uncertain. This is the shift of the Lethe solver's comparison.
    const SHIFT: f64 = 0.175;
    let (mut verdict, width) = (Verdict::default(), run.scene.fills[0].shape.bounds().size().x);
    let unit_time = (width / (2.0 * run.scene.settings.domain.gravity.length())).sqrt();
    let (front, measured) = (
        run.curve("front")?,
        Curve::of("measured", FRONT.map(|[time, front]| [(time - SHIFT) * unit_time, front * width])),
    );
    let errors = measured.points.iter().map(|&[time, measured]| (front.at(time) / measured - 1.0).abs());
    verdict.check_share("front, mean error", errors.sum::<f64>() / FRONT.len() as f64, 6.0);
    verdict.plot("front, m", front, measured);
    Ok(verdict)
}

/// A. Souto-Iglesias and E. Botia-Vera, Technical University of Madrid; see L. Delorme et al., Ocean
/// Eng. 36, 168–178 (2009).
pub fn spheric_10(run: &Run) -> Result<Verdict> {
    /// When each impact begins, and the height of the slow hump after it. The sensor drifts, so that counts from
    /// what it reads once it is dry again: see `docs/accuracy.md`.
    const IMPACTS: [[f64; 2]; 3] = [[2.375, 840.0 + 9.0], [4.049, 650.0 + 147.0], [5.671, 800.0 + 179.0]];
    // A hump is the greatest mean over this long, once the impact's own spike has passed.
    const HUMP_SECONDS: f64 = 0.04;
    const AFTER_SPIKE: std::ops::Range<f64> = 0.1..0.4;
    let (mut verdict, sensor) = (Verdict::default(), run.curve("sensor")?);
    let smooth = sensor.running_mean(HUMP_SECONDS);
    for (number, [time, hump]) in (1..).zip(IMPACTS) {
        let begins = sensor.first_passes(hump / 2.0, time - 0.5);
        verdict.check(format!("impact {number}"), begins - time, 0.06, "s");
        verdict.check_share(
            format!("hump {number}"),
            smooth.peak(begins + AFTER_SPIKE.start..begins + AFTER_SPIKE.end)[1] / hump - 1.0,
            25.0,
        );
    }
    verdict.plot("sensor, Pa", sensor, run.measured("p")?.unwrap_or(Curve::of("measured", IMPACTS)));
    Ok(verdict)
}

/// M. B. Kramer et al., Energies 14(2), 269 (2021), CC BY 4.0: the turning points after a drop of
/// 0.15 m, in damped periods and in drops.
pub fn kramer(run: &Run) -> Result<Verdict> {
    const PERIOD: f64 = 0.7561;
    const TURNS: [[f64; 2]; 4] = [[0.555, -0.858], [1.085, 0.670], [1.614, -0.489], [2.116, 0.369]];
    // Heave counts from the water's own level, which its compression lowers by a twentieth of the drop.
    let (mut verdict, level, height) =
        (Verdict::default(), run.curve("level")?.mean(0.0..run.end()), run.curve("sphere.y")?);
    let heave = height.map("Undine", |_, now| (now - level) / (height.at(0.0) - level));
    verdict.check_share(
        "period",
        heave.peak(0.6 * PERIOD..1.6 * PERIOD)[0] / (TURNS[1][0] * PERIOD) - 1.0,
        4.0,
    );
    for ([time, measured], name) in
        TURNS.into_iter().zip(["first trough", "first crest", "second trough", "second crest"])
    {
        let found = heave
            .map("", |_, heave| heave / measured)
            .peak((time - 0.25) * PERIOD..(time + 0.25) * PERIOD)[1];
        verdict.check_share(name, found - 1.0, 10.0);
    }
    verdict.plot(
        "heave over the drop",
        &heave,
        Curve::of("measured", TURNS.map(|[time, heave]| [time * PERIOD, heave])),
    );
    Ok(verdict)
}
