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

/// K. M. T. Kleefsman, G. Fekken, A. E. P. Veldman, B. Iwanowski and B. Buchner, J. Comput. Phys. 206,
/// 363–393 (2005), measured at MARIN.
pub fn kleefsman(run: &Run) -> Result<Verdict> {
    let mut verdict = Verdict::default();
    kleefsman_gauges(run, &mut verdict)?;
    kleefsman_face(run, &mut verdict)?;
    kleefsman_top(run, &mut verdict)?;
    Ok(verdict)
}

/// The limits on when the front arrives, and water that has first gone round the box or over it, s.
const FRONT_WITHIN: f64 = 0.03;
const BACKWASH_WITHIN: f64 = 0.1;

/// The water has arrived at a sensor when it reads this, Pa.
const PRESSED: f64 = 1000.0;

/// The impulses are those up to this time, s.
const END: f64 = 3.0;

fn kleefsman_gauges(run: &Run, verdict: &mut Verdict) -> Result<()> {
    /// When the water passes `WET` and the limit on that; and the limit on the rms error.
    const GAUGES: [(&str, Option<[f64; 2]>, f64); 4] = [
        ("h1", Some([0.920, BACKWASH_WITHIN]), 0.06),
        ("h2", Some([0.368, FRONT_WITHIN]), 0.05),
        ("h3", Some([0.218, FRONT_WITHIN]), 0.05),
        ("h4", None, 0.025),
    ];
    const WET: f64 = 0.02;
    for (name, arrival, rms_limit) in GAUGES {
        let (curve, measured) = (run.curve(name)?, run.measured(name)?);
        if let Some([time, limit]) = arrival {
            verdict.check(format!("{name}: arrival"), curve.first_passes(WET, 0.0) - time, limit, "s");
        }
        let what = format!("{name}: rms error");
        match &measured {
            Some(measured) => {
                verdict.check(what, curve.rms_from(0.0..END, |time| measured.at(time)), rms_limit, "m")
            }
            None => verdict.unchecked.push(what),
        }
        let known = arrival.map_or([0.0, curve.at(0.0)], |[time, _]| [time, WET]);
        verdict.plot(format!("{name}, m"), curve, measured.unwrap_or(Curve::of("measured", [known])));
    }
    Ok(())
}

/// The front strikes the two lower sensors. What first strikes the upper two is higher than any water that the gauges
/// record (see `docs/accuracy.md`), so they count in the load on the face, and by themselves once they are under water.
fn kleefsman_face(run: &Run, verdict: &mut Verdict) -> Result<()> {
    /// Of each sensor: the arrival, the time and height of the peak, and the impulse from the time that it counts from.
    const SENSORS: [(&str, f64, [f64; 2], [f64; 2]); 4] = [
        ("p1", 0.394, [0.415, 11_239.0], [0.0, 8254.0]),
        ("p2", 0.411, [0.426, 8127.0], [0.0, 6871.0]),
        ("p3", 0.424, [0.459, 6564.0], [FLOODED, 4089.0]),
        ("p4", 0.433, [0.455, 7203.0], [FLOODED, 3432.0]),
    ];
    const FLOODED: f64 = 1.0;
    /// Of the mean of the four.
    const PEAK: f64 = 7244.0;
    const IMPULSE: f64 = 6747.0;
    let peak_of = |curve: &Curve| curve.peak(0.0..FLOODED)[1];
    let mut sum = run.curve("p1")?.map("", |_, _| 0.0);
    for (name, arrival, peak, [from, impulse]) in SENSORS {
        let curve = run.curve(name)?;
        if from == 0.0 {
            verdict.check(
                format!("{name}: arrival"),
                curve.first_passes(PRESSED, 0.0) - arrival,
                FRONT_WITHIN,
                "s",
            );
            verdict.check_share(format!("{name}: peak"), peak_of(curve) / peak[1] - 1.0, 20.0);
            verdict.check_share(format!("{name}: impulse"), END * curve.mean(0.0..END) / impulse - 1.0, 10.0);
        } else {
            let found = (END - from) * curve.mean(from..END);
            verdict.check_share(format!("{name}: impulse after {from} s"), found / impulse - 1.0, 15.0);
        }
        sum = sum.map("", |time, sum| sum + curve.at(time));
        let known = Curve::of("measured", [[arrival, PRESSED], peak]);
        verdict.plot(format!("{name}, Pa"), curve, run.measured(name)?.unwrap_or(known));
    }
    let face = sum.map("", |_, sum| sum / SENSORS.len() as f64);
    verdict.check_share("the face: peak", peak_of(&face) / PEAK - 1.0, 20.0);
    verdict.check_share("the face: impulse", END * face.mean(0.0..END) / IMPULSE - 1.0, 10.0);
    Ok(())
}

/// A wave breaks back over the box. Its single blows differ between sensors 4 cm apart, so they are judged by their means over half a second.
fn kleefsman_top(run: &Run, verdict: &mut Verdict) -> Result<()> {
    /// Of each sensor: when its mean passes half of `PRESSED`, the time and height of the mean's peak, and its impulse.
    const SENSORS: [(&str, f64, [f64; 2], f64); 4] = [
        ("p5", 1.306, [1.835, 1686.0], 2215.0),
        ("p6", 1.320, [1.914, 1672.0], 2209.0),
        ("p7", 1.296, [1.939, 1722.0], 2319.0),
        ("p8", 1.330, [1.834, 1725.0], 2170.0),
    ];
    for (name, arrival, peak, impulse) in SENSORS {
        let curve = run.curve(name)?;
        let mean = curve.map("", |time, _| curve.mean(time - 0.25..time + 0.25));
        verdict.check(
            format!("{name}: arrival"),
            mean.first_passes(PRESSED / 2.0, 0.0) - arrival,
            BACKWASH_WITHIN,
            "s",
        );
        verdict.check_share(format!("{name}: greatest mean"), mean.peak(0.0..END)[1] / peak[1] - 1.0, 40.0);
        verdict.check_share(format!("{name}: impulse"), END * curve.mean(0.0..END) / impulse - 1.0, 15.0);
        let known = Curve::of("measured", [[arrival, PRESSED / 2.0], peak]);
        verdict.plot(format!("{name}, Pa"), curve, run.measured(name)?.unwrap_or(known));
    }
    Ok(())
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
    let smooth = sensor.map("", |time, _| sensor.mean(time - HUMP_SECONDS / 2.0..time + HUMP_SECONDS / 2.0));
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
