//! Compares a class's submissions with each other and with those of earlier terms.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::Error;
use crate::lms::Class;
use crate::outcome::{Pair, Student};
use crate::report::{self, html};
use crate::similarity::{self, Comparison};
use crate::submission::Submission;
use crate::text::Listing;

const MOST_SIDE_BY_SIDE: usize = 100;
const MOST_ON_PAGE: usize = 5_000;

pub struct Request<'a> {
    pub class: &'a PathBuf,
    /// Code that everyone was given, which counts for nothing.
    pub starters: &'a [PathBuf],
    /// Earlier terms' classes.
    pub archives: &'a [PathBuf],
    /// Whether to list every pair, and not only the close ones.
    pub list_all: bool,
    /// The report's file, which is not a submission even if it lies among them.
    pub output: Option<&'a PathBuf>,
}

/// The scored pairs, ready to be written in any format.
pub struct Ranking {
    /// Remarks on the downloads, and who was not compared.
    pub notes: Vec<String>,
    pool: Pool,
    comparison: Comparison,
    all: Vec<Pair>,
    notable: Vec<Pair>,
    list_all: bool,
}

pub fn run(request: &Request) -> Result<Ranking, Error> {
    let pool = Pool::open(request)?;
    let starters: Vec<_> = request
        .starters
        .iter()
        .map(|path| read_starter(path))
        .collect::<Result<_, _>>()?;
    let comparison = Comparison::of(
        pool.students.len(),
        |at| pool.sources(at).unwrap_or_default(),
        &starters,
    );
    let mut all = comparison.pairs(pool.classes[0].students.len());
    // The members of a group hand in the same work, which is no likeness.
    let work: Vec<_> = pool
        .places
        .iter()
        .map(|&(class, at)| (class, pool.classes[class].work_id(at)))
        .collect();
    all.retain(|pair| work[pair.a as usize] != work[pair.b as usize]);

    let why_empty = |at: usize| {
        pool.sources(at)
            .err()
            .unwrap_or_else(|| "it has no code of its own that gradeline can parse".to_owned())
    };
    let left_out = comparison.empty.iter().map(|&at| {
        format!(
            "{} was not compared: {}.",
            pool.students[at].shown(),
            why_empty(at)
        )
    });
    let notes: Vec<_> = pool
        .classes
        .iter()
        .flat_map(|class| class.notes.clone())
        .chain(left_out)
        .collect();
    Ok(Ranking {
        notes,
        pool,
        comparison,
        notable: similarity::notable(&all),
        all,
        list_all: request.list_all,
    })
}

fn read_starter(path: &Path) -> Result<Listing, Error> {
    let starter = Submission::open(path, &[]).map_err(Error::usage)?;
    let sources = similarity::sources(&starter.files);
    if sources.is_empty() {
        return Err(Error::Usage(format!(
            "`{}` holds no Python, Java, C, C++ or JavaScript; name the starter's code",
            path.display()
        )));
    }
    Ok(sources)
}

impl Ranking {
    pub fn table(&self) -> String {
        report::similar::table(self.listed(), &self.pool.students)
    }

    pub fn json(&self) -> String {
        report::similar::json(self.listed(), &self.pool.students)
    }

    /// The HTML page, on which the closest pairs stand side by side.
    pub fn page(&self) -> String {
        let listed = self.listed();
        let on_page = &listed[..listed.len().min(MOST_ON_PAGE)];
        let (closest, further) = on_page.split_at(on_page.len().min(MOST_SIDE_BY_SIDE));
        let explain = |pair: &Pair| {
            let sources =
                [pair.a, pair.b].map(|at| self.pool.sources(at as usize).unwrap_or_default());
            (*pair, self.comparison.explain(sources))
        };
        html::similar::page(&html::similar::Findings {
            students: &self.pool.students,
            all: &self.all,
            shown: closest.par_iter().map(explain).collect(),
            further,
            groups: similarity::groups(&self.notable),
            notes: &self.notes,
        })
    }

    fn listed(&self) -> &[Pair] {
        if self.list_all {
            &self.all
        } else {
            &self.notable
        }
    }
}

/// The class, and after it the archives.
struct Pool {
    classes: Vec<Class>,
    students: Vec<Student>,
    /// For each student, the indexes of their class and of their place in it.
    places: Vec<(usize, usize)>,
}

impl Pool {
    fn open(request: &Request) -> Result<Self, Error> {
        let mut pool = Self {
            classes: Vec::new(),
            students: Vec::new(),
            places: Vec::new(),
        };
        for (index, path) in [request.class]
            .into_iter()
            .chain(request.archives)
            .enumerate()
        {
            let others = request
                .starters
                .iter()
                .chain(request.archives)
                .chain([request.class])
                .chain(request.output);
            let class = Class::open(
                path,
                &Vec::from_iter(others.filter(|other| *other != path).cloned()),
            )
            .map_err(Error::usage)?;
            let prefix = if index == 0 {
                String::new()
            } else {
                format!("{}/", path.display().to_string().trim_end_matches('/'))
            };
            pool.students
                .extend(class.students.iter().map(|student| Student {
                    id: prefix.clone() + &student.id,
                    ..student.clone()
                }));
            pool.places
                .extend((0..class.students.len()).map(|at| (index, at)));
            pool.classes.push(class);
        }
        Ok(pool)
    }

    fn sources(&self, at: usize) -> Result<Listing, String> {
        let (class, at) = self.places[at];
        self.classes[class]
            .load(at)
            .map(|submission| similarity::sources(&submission.files))
    }
}
