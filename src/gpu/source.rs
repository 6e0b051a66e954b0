//! Assembles a program's source from the files under `kernels/`, which are built into the binary.

use std::fmt::Display;

use include_dir::{Dir, include_dir};

use crate::error::{Error, Result};

static KERNELS: Dir = include_dir!("$CARGO_MANIFEST_DIR/kernels");

/// What a program is made of.
#[derive(Clone)]
pub struct Recipe {
    folder: &'static Dir<'static>,
    files: Vec<&'static str>,
    generated: Vec<(&'static str, String)>,
    defines: String,
    pub(super) most_registers: Option<u32>,
}

impl Recipe {
    pub fn new(files: &[&'static str]) -> Self {
        Self::within(&KERNELS, files)
    }

    /// Of files that are not kernels.
    pub fn within(folder: &'static Dir, files: &[&'static str]) -> Self {
        Self {
            folder,
            files: files.to_vec(),
            generated: Vec::new(),
            defines: String::new(),
            most_registers: None,
        }
    }

    pub fn text(&self) -> Result<String> {
        Ok(self.assemble()?.text)
    }

    #[cfg(test)]
    pub fn with(mut self, file: &'static str) -> Self {
        self.files.push(file);
        self
    }

    /// Limits the registers of a work-item, where the compiler takes a limit.
    pub fn with_registers(self, most: u32) -> Self {
        Self { most_registers: Some(most), ..self }
    }

    pub fn define(mut self, name: &str, value: impl Display) -> Self {
        self.defines += &format!("#define {name} {value}\n");
        self
    }

    /// Defines `PREFIX_WORD` as the place of each word.
    pub fn enumerate(self, prefix: &str, words: &[&str]) -> Self {
        (0..).zip(words).fold(self, |recipe, (place, word)| {
            recipe.define(&format!("{prefix}_{}", word.to_uppercase()), place)
        })
    }

    /// Adds a file that the host writes, for others to `#include`.
    pub fn generate(mut self, name: &'static str, text: String) -> Self {
        self.generated.push((name, text));
        self
    }

    /// One text, with each included file in it once.
    pub(super) fn assemble(&self) -> Result<Assembled> {
        let mut assembled = Assembled::default();
        self.append("generated/defines.cl", &self.defines, &mut assembled)?;
        self.files.iter().try_for_each(|file| self.include(file, &mut assembled))?;
        Ok(assembled)
    }

    fn include(&self, name: &str, assembled: &mut Assembled) -> Result<()> {
        if assembled.files.iter().any(|earlier| earlier == name) {
            return Ok(());
        }
        let generated = self.generated.iter().find(|(file, _)| *file == name).map(|(_, text)| text.as_str());
        let text = generated.or_else(|| self.folder.get_file(name)?.contents_utf8());
        self.append(
            name,
            text.ok_or_else(|| Error::failure(format!("there is no file {name} to include")))?,
            assembled,
        )
    }

    fn append(&self, name: &str, text: &str, assembled: &mut Assembled) -> Result<()> {
        let file = assembled.files.len();
        assembled.files.push(name.to_owned());
        for (number, line) in (1..).zip(text.lines()) {
            match line.strip_prefix("#include \"").and_then(|rest| rest.split('"').next()) {
                Some(included) => self.include(included, assembled)?,
                None => {
                    assembled.text.extend([line, "\n"]);
                    assembled.origins.push((file, number));
                }
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Assembled {
    pub text: String,
    files: Vec<String>,
    /// The file and line that each line of the text came from.
    origins: Vec<(usize, usize)>,
}

impl Assembled {
    /// Rewrites each `NAME:LINE:COLUMN:` of a build log to the real file and line. `#line` marks
    /// would not do: NVIDIA's compiler ignores them.
    pub fn locate(&self, log: &str) -> String {
        let real_place = |word: &str| {
            let [column, line, name] =
                word.strip_suffix(':')?.rsplitn(3, ':').collect::<Vec<_>>().try_into().ok()?;
            let (file, line) = self
                .origins
                .get(line.parse::<usize>().ok()?.checked_sub(1)?)
                .filter(|_| !name.ends_with(".h"))?;
            Some(format!("kernels/{}:{line}:{column}:", self.files[*file]))
        };
        let locate_line = |line: &str| {
            line.split(' ')
                .map(|word| real_place(word).unwrap_or_else(|| word.to_owned()))
                .collect::<Vec<_>>()
                .join(" ")
        };
        log.lines().map(locate_line).collect::<Vec<_>>().join("\n")
    }
}
