//! First launches on other people's machines, whose drivers `tests/driver/layer.rs` stands in for.

use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::*;
use crate::window::Desktop;

const PICTURE: &str = "render dam-break --seconds 0.05 --set fluid.particles=1000 --size 160x100 --force";
const RUN: &str = "run --seconds 0.01 --set fluid.particles=1000";

/// A machine on which Undine has never run.
struct Machine {
    home: TempDir,
    behaviour: &'static str,
}

impl Machine {
    fn new(behaviour: &'static str) -> Self {
        Self { home: tempfile::tempdir().unwrap(), behaviour }
    }

    fn path(&self) -> &Path {
        self.home.path()
    }

    fn undine(&self, arguments: &str) -> Command {
        self.with(undine(self.path(), arguments))
    }

    fn with(&self, mut command: Command) -> Command {
        let layer = Path::new(env!("CARGO_BIN_EXE_undine")).with_file_name("examples/libtest_driver.so");
        assert!(layer.exists(), "`cargo test` builds it, unless it is told to build one test alone");
        let has_faulty_gpu = !self.behaviour.contains("shar") && self.behaviour != "apple";
        command
            .env("OPENCL_LAYERS", layer)
            .env("UNDINE_TEST_DRIVER", self.behaviour)
            .env("UNDINE_TEST_LOG", self.path().join("log"))
            .env("OCL_ICD_VENDORS", "pocl.icd")
            .env_remove("OCL_ICD_FILENAMES")
            .env("POCL_DEVICES", if has_faulty_gpu { "basic pthread" } else { "pthread" })
            .env("LIBGL_ALWAYS_SOFTWARE", "1")
            .env("XDG_CACHE_HOME", self.path())
            // The drivers' own caches stay warm.
            .env("POCL_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("pocl"))
            .env("MESA_SHADER_CACHE_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("mesa"));
        command
    }

    /// How often the risky call has been made.
    fn attempts(&self) -> usize {
        std::fs::read_to_string(self.path().join("log")).unwrap_or_default().lines().count()
    }

    fn picture(&self, options: &str) -> (Value, Vec<u8>) {
        let report = json(self.undine(&format!("{PICTURE} --out a.png {options}")));
        (report, read_png(&self.path().join("a.png")).2)
    }
}

#[test]
fn a_driver_that_shares_rightly_is_used_and_draws_the_same_picture() {
    let machine = Machine::new("shares");
    for style in ["water", "particles"] {
        let (report, direct) = machine.picture(&format!("--set view.style={style}"));
        assert_eq!(report["sharing_route"], "cl_khr_gl_sharing");
        let (report, copied) = machine.picture(&format!("--set view.style={style} --sharing copy"));
        assert!(report["sharing"] == "copy" && direct == copied && blue_share(&direct) > 0.02);
    }
    // One trial, and then one context for each direct picture.
    assert_eq!(machine.attempts(), 3);
}

#[test]
fn a_driver_that_shares_badly_does_not_stop_the_first_launch_and_is_not_tried_again() {
    for (behaviour, reason) in [
        ("shares-wrongly", "other values"),
        ("shares-slowly", "it is slower"),
        ("crashes-in-sharing", "crashed"),
    ] {
        let machine = Machine::new(behaviour);
        for _ in 0..2 {
            let (report, picture) = machine.picture("");
            assert!(report["sharing"] == "copy" && blue_share(&picture) > 0.02, "{behaviour}");
            assert_eq!(machine.attempts(), 1, "{behaviour}");
        }
        let refusal = &json(machine.undine("devices"))[0]["sharing_refusals"][0];
        assert!(refusal.as_str().unwrap().contains(reason) && machine.attempts() == 2, "{refusal}");
        if behaviour == "shares-slowly" {
            assert_eq!(machine.picture("--sharing direct").0["sharing"], "direct");
        } else {
            assert_refused(machine.undine(&format!("{PICTURE} --out a.png --sharing direct")), 1, reason);
        }
    }
}

#[test]
fn a_driver_that_hangs_is_given_up() {
    let machine = Machine::new("hangs-in-sharing");
    assert!((0..2).all(|_| machine.picture("").0["sharing"] == "copy") && machine.attempts() == 1);
}

#[test]
fn the_window_shares_where_it_can_and_outlives_a_crash() {
    let desktop = Desktop::new();
    for (behaviour, sharing) in [("shares", "direct"), ("crashes-in-sharing", "copy")] {
        let machine = Machine::new(behaviour);
        let arguments = "still --set fluid.particles=1000 --exit-after 0.2 --screenshot a.png";
        assert_eq!(json(machine.with(desktop.undine(machine.path(), arguments)))["sharing"], sharing);
        assert!(blue_share(&read_png(&machine.path().join("a.png")).2) > 0.05);
    }
}

#[test]
fn a_gpu_that_cannot_run_the_kernels_is_passed_over() {
    for (behaviour, reason) in [
        ("clover", "OpenCL C 1.1"),
        ("fails-to-build", "do not build"),
        ("crashes-in-building", "crashed"),
        ("computes-wrongly", "trial"),
    ] {
        let machine = Machine::new(behaviour);
        assert_eq!(json(machine.undine(RUN))["device_kind"], "cpu", "{behaviour}");
        let (attempts, again) = (machine.attempts(), machine.undine(RUN).output().unwrap());
        assert!(again.status.success() && machine.attempts() == attempts, "{behaviour}");
        assert_eq!(
            String::from_utf8_lossy(&again.stderr).contains("`undine devices` tries it again"),
            behaviour != "clover"
        );

        let listed = json(machine.undine("devices"));
        assert!(listed[0]["obstacle"].as_str().unwrap().contains(reason), "{listed}");
        assert!(listed[1]["obstacle"].is_null() && listed[1]["is_default"] == true, "{listed}");
    }
    assert_refused(Machine::new("clover").undine(&format!("{RUN} --device gpu")), 1, "the kernels need 1.2");
}

#[test]
fn an_only_gpu_that_crashes_gives_advice_and_is_not_tried_for_a_bad_scene() {
    let machine = Machine::new("crashes-in-building");
    let alone = |arguments: &str| {
        let mut command = machine.undine(arguments);
        command.env("POCL_DEVICES", "basic");
        command
    };
    assert_refused(alone("--set fluid.viscocity=1"), 2, "did you mean");
    assert_eq!(machine.attempts(), 0);
    for expected in ["the driver crashed", "pocl-opencl-icd"] {
        assert_refused(alone(RUN), 1, expected);
    }
    assert_eq!(machine.attempts(), 1);
}

#[test]
fn apples_ticks_come_out_as_seconds() {
    let outcome = &json(Machine::new("apple").undine("bench cpu --set fluid.spacing=0.025"))[0];
    let stages: f64 =
        outcome["stage_milliseconds"].as_object().unwrap().values().filter_map(Value::as_f64).sum();
    // Both are times of the same steps, however slow those are. Read as nanoseconds, the ticks would give 1/42.
    let share = stages / outcome["milliseconds_per_step"].as_f64().unwrap();
    assert!((1.0 / 6.0..6.0).contains(&share), "{share}");
}

#[test]
#[cfg(loads_opencl)]
fn with_no_opencl_loader_the_program_starts_and_says_what_to_install() {
    let folder = tempfile::tempdir().unwrap();
    // The system takes the first file of that name, and gives up on it.
    std::fs::write(folder.path().join("libOpenCL.so.1"), "").unwrap();
    let without = |arguments| {
        let mut command = undine(folder.path(), arguments);
        command.env("LD_LIBRARY_PATH", folder.path());
        command
    };
    assert!(json(without("check"))["particles"].as_u64().unwrap() > 0);
    ["", "devices", RUN]
        .into_iter()
        .for_each(|arguments| assert_refused(without(arguments), 1, "ocl-icd-libopencl1"));
}

#[test]
fn with_no_egl_render_draws_in_a_hidden_window() {
    let (desktop, folder) = (Desktop::new(), tempfile::tempdir().unwrap());
    let render = |name: &str| desktop.undine(folder.path(), &format!("{PICTURE} --out {name}"));
    let without_egl = |mut command: Command| {
        command.env("__EGL_VENDOR_LIBRARY_FILENAMES", "none.json");
        command
    };
    json(render("egl.png"));
    json(without_egl(render("hidden.png")));
    assert!(read_png(&folder.path().join("egl.png")) == read_png(&folder.path().join("hidden.png")));
    let mut nowhere = without_egl(render("none.png"));
    nowhere.env_remove("DISPLAY");
    assert_refused(nowhere, 1, "libegl-mesa0");
}

/// `scripts/setup.sh` with `apt-get` and `clinfo` replaced, on a machine with these cards and devices.
fn installed_by_setup(vendors: &str, devices: &str) -> String {
    let script = format!(
        "source scripts/setup.sh; gpu_vendors() {{ echo {vendors}; }}; clinfo() {{ printf '{devices}'; }}
         install_packages() {{ echo \"$@\"; }}; install_nvidia_opencl() {{ echo nvidia; }}; install_opencl_drivers"
    );
    let output = Command::new("bash").args(["-euo", "pipefail", "-c", &script]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Vec::from_iter(String::from_utf8(output.stdout).unwrap().split_whitespace()).join(" ")
}

#[test]
fn setup_installs_a_driver_for_each_card_that_lacks_one() {
    let device = |tag: &str, vendor: &str, language: &str, kind: &str| {
        format!(
            "[{tag}/0]  CL_DEVICE_VENDOR_ID  {vendor}\\n[{tag}/0]  CL_DEVICE_OPENCL_C_VERSION  OpenCL C {language} \\n\
             [{tag}/0]  CL_DEVICE_TYPE  CL_DEVICE_TYPE_{kind}\\n"
        )
    };
    for (vendors, devices, expected) in [
        ("0x8086 0x10de", String::new(), "intel-opencl-icd nvidia pocl-opencl-icd"),
        ("0x8086 0x10de", device("INTEL", "0x8086", "1.2", "GPU"), "nvidia pocl-opencl-icd"),
        ("0x8086", device("POCL", "0x8086", "1.2", "CPU"), "intel-opencl-icd pocl-opencl-icd"),
        ("0x1002", device("MESA", "0x1002", "1.1", "GPU"), "mesa-opencl-icd pocl-opencl-icd"),
        ("0x1002", device("AMD", "0x1002", "2.0", "GPU"), "pocl-opencl-icd"),
    ] {
        assert_eq!(installed_by_setup(vendors, &devices), expected);
    }
}

/// With no AMD card, Clover is a platform that has no device, and rusticl one whose devices are not enabled.
#[test]
fn mesas_drivers_beside_pocl_do_not_get_in_the_way() {
    let vendors = tempfile::tempdir().unwrap();
    for name in ["mesa.icd", "rusticl.icd", "pocl.icd"] {
        std::fs::copy(Path::new("/etc/OpenCL/vendors").join(name), vendors.path().join(name)).ok();
    }
    assert!(vendors.path().read_dir().unwrap().count() > 1, "scripts/test installs mesa-opencl-icd");
    let mut command = undine(vendors.path(), RUN);
    command.env("OCL_ICD_VENDORS", vendors.path()).env_remove("OCL_ICD_FILENAMES");
    assert!(json(command)["steps"].as_u64().unwrap() > 0);
}
