//! Where a scene comes from: a file or a built-in scene, and the overrides on top of it.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::node::Node;
use super::overrides::Override;
use super::pack::Files;
use super::relink::Relink;
use super::{BUILT_IN, BuiltIn, Edit, Scene, draft, read, save};
use crate::error::{Error, Result, Source};
use crate::param::Settings;
use crate::{files, text};

const MAX_FILE_BYTES: u64 = 16_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    File(PathBuf),
    BuiltIn(&'static BuiltIn),
    /// The scene within one.
    Checkpoint(PathBuf),
}

impl Location {
    pub const DEFAULT_FILE: &str = "config.toml";
    pub const PACKED_SCENE: &str = "scene.toml";

    /// A checkpoint or a scene file, by its name.
    pub fn of_file(path: &Path) -> Self {
        let is_checkpoint =
            path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("undine"));
        if is_checkpoint { Self::Checkpoint(path.into()) } else { Self::File(path.into()) }
    }

    /// The file of that name, else the built-in scene. With no name: `./config.toml`, else the default.
    pub fn find(name: Option<&Path>) -> Result<Self> {
        let Some(path) = name else {
            let file = Path::new(Self::DEFAULT_FILE);
            return Ok(if file.exists() { Self::File(file.into()) } else { Self::BuiltIn(&BUILT_IN[0]) });
        };
        let name = path.to_string_lossy();
        match BuiltIn::named(&name) {
            // A folder of results may well be named after its scene.
            Ok(scene) if !path.is_file() => Ok(Self::BuiltIn(scene)),
            Err(error) if !path.exists() => Err(Error::input(format!(
                "there is no file or built-in scene `{name}`"
            ))
            .help(format!("check the path; for a built-in scene, {}", error.help.unwrap_or_default()))),
            _ => Ok(Self::of_file(path)),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::File(path) | Self::Checkpoint(path) = self { Some(path) } else { None }
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Checkpoint(path) => path.display().to_string(),
            Self::BuiltIn(scene) => scene.name.to_owned(),
        }
    }

    fn read(&self) -> Result<Arc<Source>> {
        let text = match self {
            Self::File(path) => read_file(path)?,
            Self::BuiltIn(scene) => scene.text.to_owned(),
            Self::Checkpoint(path) => unpack(path)?,
        };
        Ok(Arc::new(Source { name: self.name(), text }))
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

fn read_file(path: &Path) -> Result<String> {
    let refuse = |reason: String, help: &str| {
        Error::input(format!("cannot read {}: {reason}", path.display())).help(help)
    };
    let mut text = String::new();
    match std::fs::File::open(path).and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_string(&mut text)) {
        Ok(bytes) if bytes as u64 > MAX_FILE_BYTES => {
            Err(refuse(format!("it is larger than {}", text::bytes(MAX_FILE_BYTES)), "give a scene file"))
        }
        Ok(_) => Ok(text),
        Err(reason) if reason.kind() == ErrorKind::InvalidData => {
            Err(refuse("it is not UTF-8 text".into(), "save the scene as UTF-8"))
        }
        Err(reason) => Err(refuse(reason.to_string(), "give a scene file that can be read")),
    }
}

/// With whole paths to the files within the checkpoint, so that the text holds from any folder.
fn unpack(checkpoint: &Path) -> Result<String> {
    let path = checkpoint.join(Location::PACKED_SCENE);
    let bytes = files::read(&path, 10 * MAX_FILE_BYTES)
        .map_err(|reason| Error::input(format!("cannot read {}: {reason}", path.display())))?;
    let source =
        Source { name: path.display().to_string(), text: String::from_utf8_lossy(&bytes).into_owned() };
    let scene = read::scene(&Node::parse_document(&Arc::new(source))?, checkpoint)?;
    Ok(scene.to_toml(&format!("The scene of {}.", checkpoint.display().to_string().escape_debug()), |_| None))
}

#[derive(Clone, Debug)]
pub struct SceneSource {
    pub location: Location,
    overrides: Vec<Override>,
    /// What was last loaded: the file, or the file with edits that are not saved yet.
    loaded: Option<Node>,
    /// The file when it was last loaded.
    on_file: Option<String>,
    /// What it then named within checkpoints, which a run may replace at any time.
    packed: Files,
}

impl SceneSource {
    /// `overrides` are the arguments of `--set`.
    pub fn new(location: Location, overrides: &[String]) -> Result<Self> {
        Ok(Self {
            location,
            overrides: overrides.iter().map(|text| Override::parse(text)).collect::<Result<_>>()?,
            loaded: None,
            on_file: None,
            packed: Files::default(),
        })
    }

    /// Reads the scene, or reads it again.
    pub fn load(&mut self) -> Result<Scene> {
        let text = self.location.read()?.text.clone();
        let scene = self.load_text(text.clone())?;
        (self.on_file, self.packed) = (Some(text), scene.files.within_checkpoints());
        Ok(scene)
    }

    /// Writes `settings` and what `--set` gave into the text, changing only what differs, and then
    /// makes the `edit`. The file stays as it is. A `--set` of events or the tank's motion stays one.
    pub fn edit(&mut self, settings: &Settings, edit: Option<&Edit>) -> Result<Scene> {
        self.overrides.retain(|change| !change.is_of_parameter());
        let scene = self.load_text(save::with_settings(&self.source()?, settings)?)?;
        self.overrides.retain(|change| !change.is_of_object());
        self.load_text(draft::apply(&self.source()?.text, &scene, edit)?)
    }

    /// Writes the text to its file. From then on a built-in scene is a file.
    pub fn save(&mut self) -> Result<Scene> {
        let path = self.location.file_to_save();
        // A change that was made elsewhere, and was not taken up, must not be lost.
        if matches!(self.location, Location::File(_)) && path.exists() && self.is_behind_file()? {
            return Err(Error::input(format!(
                "{} has changes that the window has not taken up",
                path.display()
            ))
            .help("use Save As, or mend the file and save it in its editor first"));
        }
        self.save_as(&path)
    }

    /// Writes the text to `path`, over any file there. That is the scene's file from then on. Meshes and
    /// tables within a checkpoint are copied out beside it.
    pub fn save_as(&mut self, path: &Path) -> Result<Scene> {
        // Without the folder, the error would be of a mesh that cannot be reached from it.
        if !folder_of(path).join(".").is_dir() {
            let reason = format!("there is no folder {}", folder_of(path).display());
            return Err(Error::cannot_write(path, reason).help("make that folder first, or choose another"));
        }
        let mut moved = self.clone();
        let text = self.packed.copy_beside(path, moved.move_to(Location::File(path.into()))?)?;
        let scene = moved.load_text(text.clone())?;
        files::write_text(path, &text)?;
        *self = Self { on_file: Some(text), ..moved };
        Ok(scene)
    }

    /// Whether the file has changed since it was last loaded or saved.
    pub fn is_behind_file(&self) -> Result<bool> {
        Ok(Some(&self.location.read()?.text) != self.on_file.as_ref())
    }

    /// What the scene's paths count from.
    pub fn folder(&self) -> &Path {
        self.location.path().map_or(Path::new(""), folder_of)
    }

    /// Becomes a version of `other`'s file, as `other` last read it.
    pub fn share_file_with(&mut self, other: &Self) -> Result<Scene> {
        self.on_file.clone_from(&other.on_file);
        let text = self.move_to(other.location.clone())?;
        self.load_text(text)
    }

    /// Returns the text for the new place, which is yet to be loaded.
    fn move_to(&mut self, location: Location) -> Result<String> {
        let (source, from) = (self.source()?, self.folder().to_owned());
        // A path that changes here was not edited, so no override gives way to it.
        (self.location, self.loaded) = (location, None);
        let relink = Relink::new(&from, self.folder());
        self.overrides.iter_mut().for_each(|change| change.relink(&relink));
        relink.text(&source.text)
    }

    /// The text as last loaded or edited.
    fn source(&self) -> Result<Arc<Source>> {
        self.loaded.as_ref().map_or_else(|| self.location.read(), |root| Ok(root.place.source.clone()))
    }

    /// An override gives way once its key is edited in the text.
    fn load_text(&mut self, text: String) -> Result<Scene> {
        let root = Node::parse_document(&Arc::new(Source { name: self.location.name(), text }))?;
        let mut overrides = self.overrides.clone();
        if let Some(before) = &self.loaded {
            overrides.retain(|change| change.written_in(before) == change.written_in(&root));
        }
        let scene = with_overrides(root.clone(), &overrides, self.folder())?;
        (self.overrides, self.loaded) = (overrides, Some(root));
        Ok(scene)
    }
}

fn with_overrides(mut root: Node, overrides: &[Override], folder: &Path) -> Result<Scene> {
    overrides.iter().try_for_each(|change| change.apply(&mut root))?;
    read::scene(&root, folder)
}

impl Scene {
    /// Reads a scene from text, with overrides as `--set` takes them. `name` stands in its errors.
    pub fn parse(name: &str, text: &str, overrides: &[String]) -> Result<Self> {
        let overrides: Vec<_> = overrides.iter().map(|text| Override::parse(text)).collect::<Result<_>>()?;
        let root = Node::parse_document(&Arc::new(Source { name: name.to_owned(), text: text.to_owned() }))?;
        with_overrides(root, &overrides, Path::new(""))
    }
}
