//! Reads an instructor's old tests and writes them as a spec.

use std::path::{Path, PathBuf};

use super::Imported;
use crate::author::solution::SolutionFiles;
use crate::author::{Error, init, write_new};
use crate::grading::DEFAULT_SEED;
use crate::language::Language;
use crate::spec::yaml;
use crate::spec::{self, DEFAULT_NAME};

pub struct Converted {
    pub spec: PathBuf,
    pub imported: Imported,
    /// Why the new spec does not load. It is written all the same, for the instructor to correct.
    pub mistake: Option<spec::Error>,
}

/// Writes the spec in the folder `out`. Without a `solution`, it takes a program in any language.
pub fn run(tests: &Path, solution: Option<&Path>, out: &Path) -> Result<Converted, Error> {
    let imported = super::read(tests).map_err(Error::Usage)?;
    let mut files = imported.files.clone();
    let heading = match solution {
        Some(path) => {
            let solution = SolutionFiles::open(path, out)?;
            files.extend(solution.copies);
            init::heading(&solution.place, &solution.main)
        }
        None => {
            let any = Language::ALL
                .map(|language| format!("*.{}", language.profile().extensions[0]))
                .join(", ");
            let names = imported.program.as_deref().unwrap_or(&any).split(", ");
            format!(
                "format: 1\ntitle: Assignment\nprogram: [{}]\n",
                Vec::from_iter(names.map(yaml::quoted)).join(", ")
            )
        }
    };
    write_new(
        out,
        &init::with_schema(files, &(heading + "\n" + &imported.rubric())),
    )
    .map_err(Error::Usage)?;
    let spec = out.join(DEFAULT_NAME);
    let mistake = spec::load(&spec, DEFAULT_SEED).err();
    Ok(Converted {
        spec,
        imported,
        mistake,
    })
}
