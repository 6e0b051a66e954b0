//! Reading, checking and saving scenes. No device is needed.

use undine::error::Cause;
use undine::param::{Settings, Value, domain, fluid, reference, view};
use undine::scene::{BUILT_IN, Location, Scene, SceneSource};
use undine::sim::{DEFAULT_PARTICLES, Model};

use crate::support::*;

#[test]
fn each_mistake_is_named_with_its_place_and_remedy() {
    for (text, expected) in [
        (
            "[fluid]\n\nviscocity = 0.5",
            ["unknown key `viscocity` in [fluid]", "bad.toml:3:1", "did you mean `viscosity`?"],
        ),
        ("[domain]\nro0 = 900", ["unknown key `ro0`", "bad.toml:2:1", "belongs under [fluid]"]),
        ("fluid.density = 800", ["unknown key `density`", "bad.toml:1:7", "did you mean `ro0`?"]),
        ("domain.max = [1e-30, 1e-30, 1e-30]", ["comes to a spacing of", "bad.toml", "in metres"]),
        ("[fluids]", ["unknown key `fluids`", "bad.toml:1:2", "did you mean `fluid`?"]),
        ("[fluid]\nro0 = 1,5", ["not valid TOML", "bad.toml:2:", "as in 0.5"]),
        ("[fluid]\nro0 = -1", ["`fluid.ro0` cannot be -1", "bad.toml:2:7", "from 0.01 to"]),
        ("fluid.k = nan", ["`fluid.k` cannot be nan", "bad.toml:1:11", "\"auto\""]),
        ("fluid.ro0 = '800'", ["`fluid.ro0` cannot be", "bad.toml:1:13", "no quotes"]),
        ("domain.gravity = [0, inf, 0]", ["`domain.gravity`", "bad.toml:1:18", "[x, y, z]"]),
        ("domain.max = [1, 0, 1]", ["no size along y", "bad.toml:1:14", "greater than"]),
        ("[fluid]\nspacing = 0.01\nm = 0.001", ["`fluid.spacing` and `fluid.m`", "bad.toml:3:5", "keep one"]),
        ("[fluid]\nro0 = 1\nRO0 = 2", ["given twice", "bad.toml:3:1", "delete one"]),
        ("[[fill]]\nshape = 'spere'", ["`fill.0.shape`", "bad.toml:2:9", "did you mean `sphere`?"]),
        (
            "[[fill]]\n[[fill]]\nmin = [5, 5, 5]\nmax = [6, 6, 6]",
            ["fill.1 lies outside", "bad.toml:2:1", "enlarge the tank"],
        ),
        (
            "[[event]]\nset = { fluid.spacing = 1 }",
            ["cannot set `fluid.spacing`", "bad.toml:2:", "own section"],
        ),
        ("[[event]]\nset = { ro0 = 1 }", ["unknown key `ro0`", "bad.toml:2:9", "`fluid.ro0`?"]),
        (
            "fluid.spacing = 0.5",
            ["spacings of 0.5 m across", "bad.toml:1:17", "set fluid.spacing to 0.12 or less"],
        ),
        ("fluid.spacing = 1e-5", ["the limit is 1,000,000,000", "bad.toml:1:17", "or more"]),
        (
            "fluid.spacing = 0.05\n[[fill]]\nmax = [0.01, 0.01, 0.01]",
            ["no particle fits", "bad.toml:1:17", "lower fluid.spacing"],
        ),
    ] {
        let error = Scene::parse("bad.toml", text, &[])
            .and_then(|scene| Model::new(&scene, DEFAULT_PARTICLES))
            .expect_err(text);
        assert_eq!(error.cause, Cause::Input);
        assert!(expected.iter().all(|part| error.to_string().contains(part)), "{error}");
    }
}

#[test]
fn only_a_misspelling_gets_a_suggestion() {
    let help = |text| Scene::parse("bad.toml", text, &[]).expect_err(text).to_string();
    for (text, meant) in [
        ("[[solid]]\ncolour = [1, 0, 0]", "color"),
        ("[[solid]]\nradius = 0.1\ncentre = [1, 0, 0]", "center"),
        ("[[solid]]\ndesnity = 500", "density"),
        ("fluid.surfacetenson = 1", "surface_tension"),
        ("[[event]]\nset.fluid.viscocity = 1", "fluid.viscosity"),
    ] {
        assert!(help(text).contains(&format!("did you mean `{meant}`?")), "{}", help(text));
    }
    for (text, listed) in [
        ("[[solid]]\nheft = 1", "`density`"),
        ("[[drain]]\nmass = 1", "`shape`, `min`, `max` or `rotation`"),
        ("[[solid]]\nspeed = [1, 0, 0]", "`motion`"),
        ("fluid.g = 1", "`viscosity`"),
        ("[[event]]\nset.fluid.g = 1", "`domain.gravity`"),
    ] {
        assert!(help(text).contains(listed) && !help(text).contains("did you mean"), "{}", help(text));
    }
}

#[test]
fn a_scene_reads_the_same_however_it_was_saved_or_typed() {
    let clean = "[domain]\nmax = [2.0, 1.0, 1.0]\nperiodic = [\"z\"]\n[fluid]\nro0 = 900.0\n[[fill]]\nshape = \"sphere\"\n";
    let typed = "\u{feff}# Title\r\n\r\n[Domain]\r\nMax=[2,1,1,]\r\nperiodic='Z'\r\n\r\n[FLUID]\r\n\tRo0 = 9e2\r\n[fill]\r\nshape='Sphere'";
    assert_eq!(scene(clean, &[]).to_json(), scene(typed, &[]).to_json());
    let by_set = ["domain.max=[2, 1, 1]", "domain.periodic=[z]", "fluid.ro0 = 900", "fill.0.shape=sphere"];
    assert_eq!(scene(clean, &[]).to_json(), scene("", &by_set).to_json());
}

#[test]
fn set_replaces_the_files_way_of_giving_the_spacing() {
    assert_eq!(model("classic", &[]).particles, 32 * 32 * 32);
    assert_eq!(model("classic", &["fluid.spacing=0.05"]).spacing, 0.05);
}

#[test]
fn a_written_scene_reads_back_the_same() {
    let busy = "fluid.h = 0.1\n[[fill]]\nshape = 'cylinder'\nvelocity = [1e-7, 2, 3]\n[[event]]\nat = 1\nset = { fluid.k = 'auto', view.color_by = 'density' }";
    for text in BUILT_IN.iter().map(|scene| scene.text).chain([busy]) {
        let original = scene(text, &[]);
        let again = scene(&original.to_toml("title", |_| None), &[]);
        assert!(again.has_objects_of(&original));
        assert_eq!((again.settings, again.events), (original.settings, original.events));
    }
}

#[test]
fn saving_changes_only_the_values_and_keeps_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.toml");
    let before = "\u{feff}# Mine\r\n[Fluid]   # the liquid\r\nRO0   = 1_000      # fresh\r\nspacing = 2e-2\r\n\r\n# Below: a ball\r\n[[fill]]\r\nshape = 'sphere'\r\n";
    std::fs::write(&path, before).unwrap();
    let mut source = SceneSource::new(Location::File(path.clone()), &[]).unwrap();
    let mut settings = source.load().unwrap().settings;
    let mut save = |settings: &Settings| source.edit(settings, None).and_then(|_| source.save());
    save(&settings).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), before);

    settings.set(&fluid::ro0, Value::Number(850.0));
    save(&settings).unwrap();
    assert_eq!(std::fs::read_to_string(&path).unwrap(), before.replace("1_000 ", "850   "));

    settings.set(&fluid::particles, Value::Number(9000.0));
    settings.set(&domain::friction, Value::Number(0.25));
    settings.set(&view::color_by, Value::Word("density"));
    assert_eq!(save(&settings).unwrap().settings, settings);

    std::fs::write(&path, "[fluid").unwrap();
    assert!(save(&settings).is_err());
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "[fluid");
}

#[test]
fn an_override_holds_until_its_key_is_edited() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut source = SceneSource::new(Location::File(file.path().into()), &["fluid.ro0=500".into()]).unwrap();
    for (text, ro0) in
        [("fluid.ro0 = 900", 500.0), ("fluid.ro0 = 900\nfluid.k = 9", 500.0), ("fluid.ro0 = 950", 950.0)]
    {
        std::fs::write(file.path(), text).unwrap();
        assert_eq!(source.load().unwrap().settings.fluid.ro0, ro0);
    }
}

#[test]
fn the_reference_page_holds_the_declared_parameters() {
    let page = include_str!("../../docs/scene.md");
    assert!(page.contains(&reference::markdown()), "docs/scene.md must hold:\n{}", reference::markdown());
}
