//! The programs that come with a spec: its solutions, and samples with known marks.

use super::{Compiler, top};
use crate::spec::mistake::{Spot, suggestion};
use crate::spec::model::{Item, Sample, Solution};
use crate::spec::node::Node;

impl Compiler<'_> {
    pub(super) fn samples(&self, items: &[Item]) -> Vec<Sample> {
        let mut samples = Vec::new();
        for (name, written) in &self.written.samples {
            let at = top("samples").key(name);
            let automatic = || {
                items
                    .iter()
                    .filter(|item| !item.manual)
                    .map(|item| item.id.as_str())
            };
            for id in written
                .keys()
                .filter(|id| !automatic().any(|known| known == *id))
            {
                self.complain(
                    Spot::Key(at.key(id)),
                    format!("there is no automatic item `{id}`"),
                    suggestion(id, automatic()),
                );
            }
            let scores = written
                .iter()
                .map(|(id, score)| (id.clone(), self.points(*score, at.key(id))))
                .collect();
            samples.extend(
                self.readable(self.source.files(name), at)
                    .map(|files| Sample {
                        name: name.clone(),
                        files,
                        scores,
                    }),
            );
        }
        samples
    }

    pub(super) fn solution(&self, node: &Node, index: usize) -> Option<Solution> {
        let at = top("solution").index(index);
        match node {
            Node::Scalar { spelling: name, .. } => {
                let files = self.readable(self.source.files(name), at)?;
                Some(Solution::Files {
                    name: name.clone(),
                    files,
                })
            }
            Node::Map(entries)
                if let (1, Some(Node::Scalar { spelling: mode, .. })) =
                    (entries.len(), entries.get("game")) =>
            {
                self.game(mode, at).map(|_| Solution::Game(mode.clone()))
            }
            _ => {
                self.complain(
                    at,
                    "this is not a solution",
                    "name a file or a folder, or write {game: MODE}",
                );
                None
            }
        }
    }
}
