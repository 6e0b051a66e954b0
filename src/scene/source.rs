//! Where a scene comes from: a file or a built-in scene, and the overrides on top of it.

use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::node::Node;
use super::overrides::Override;
use super::{BUILT_IN, BuiltIn, Scene, read};
use crate::error::{Error, Result, Source};
use crate::text;

const MAX_FILE_BYTES: u64 = 16_000_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Location {
    File(PathBuf),
    BuiltIn(&'static BuiltIn),
}

impl Location {
    pub const DEFAULT_FILE: &str = "config.toml";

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
            _ => Ok(Self::File(path.into())),
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::File(path) => path.display().to_string(),
            Self::BuiltIn(scene) => scene.name.to_owned(),
        }
    }

    pub(super) fn read(&self) -> Result<Arc<Source>> {
        let text = match self {
            Self::File(path) => read_file(path)?,
            Self::BuiltIn(scene) => scene.text.to_owned(),
        };
        Ok(Arc::new(Source { name: self.name(), text }))
    }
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

#[derive(Clone, Debug)]
pub struct SceneSource {
    pub location: Location,
    overrides: Vec<Override>,
    /// The file as it was last loaded.
    loaded: Option<Node>,
}

impl SceneSource {
    /// `overrides` are the arguments of `--set`.
    pub fn new(location: Location, overrides: &[String]) -> Result<Self> {
        Ok(Self {
            location,
            overrides: overrides.iter().map(|text| Override::parse(text)).collect::<Result<_>>()?,
            loaded: None,
        })
    }

    /// Reads the scene, or reads it again. An override gives way once its key is edited in the file.
    pub fn load(&mut self) -> Result<Scene> {
        let file = Node::parse_document(&self.location.read()?)?;
        let mut overrides = self.overrides.clone();
        if let Some(before) = &self.loaded {
            overrides.retain(|change| change.written_in(before) == change.written_in(&file));
        }
        let scene = with_overrides(file.clone(), &overrides)?;
        (self.overrides, self.loaded) = (overrides, Some(file));
        Ok(scene)
    }
}

fn with_overrides(mut root: Node, overrides: &[Override]) -> Result<Scene> {
    overrides.iter().try_for_each(|change| change.apply(&mut root))?;
    read::scene(&root)
}

impl Scene {
    /// Reads a scene from text, with overrides as `--set` takes them. `name` stands in its errors.
    pub fn parse(name: &str, text: &str, overrides: &[String]) -> Result<Self> {
        let overrides: Vec<_> = overrides.iter().map(|text| Override::parse(text)).collect::<Result<_>>()?;
        with_overrides(
            Node::parse_document(&Arc::new(Source { name: name.to_owned(), text: text.to_owned() }))?,
            &overrides,
        )
    }
}
