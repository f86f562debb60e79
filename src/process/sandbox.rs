//! Which layers of isolation this machine offers, found by trying each.

use std::path::PathBuf;

use super::linux::confine::{self, Policy};

/// Names layers to leave out, with commas between, to rule one out as the cause of something.
const DISABLE: &str = "GRADELINE_DISABLE";

#[derive(Debug, Clone)]
pub struct Sandbox {
    /// `None` when it is switched off.
    pub(super) policy: Option<Policy>,
    layers: Vec<Layer>,
}

#[derive(Debug, Clone)]
pub struct Layer {
    pub name: &'static str,
    /// What it does here, or else why it is missing and how to get it.
    pub state: Result<String, String>,
}

impl Sandbox {
    /// `private` is what no program may read, even inside a folder that it needs. It need not exist yet.
    pub fn probe(private: Vec<PathBuf>) -> Self {
        let disabled = std::env::var(DISABLE).unwrap_or_default();
        let layer = |name, probe: &dyn Fn() -> Result<String, String>| {
            let is_disabled = disabled.split(',').any(|word| word.trim().eq_ignore_ascii_case(name));
            Layer { name, state: if is_disabled { Err(format!("{DISABLE} names it; unset that")) } else { probe() } }
        };
        let landlock = layer("landlock", &confine::probe_landlock);
        let seccomp = layer("seccomp", &confine::probe_seccomp);
        let policy = Policy {
            namespaces: true,
            landlock: landlock.state.is_ok(),
            seccomp: seccomp.state.is_ok(),
            private: private.into_iter().filter_map(|path| std::path::absolute(path).ok()).collect(),
        };
        let namespaces = layer("namespaces", &|| confine::probe_namespaces(&policy));
        let policy = Policy { namespaces: namespaces.state.is_ok(), ..policy };
        Self { policy: Some(policy), layers: vec![namespaces, landlock, seccomp] }
    }

    pub fn off() -> Self {
        Self { policy: None, layers: Vec::new() }
    }

    pub fn confines_reads(&self) -> bool {
        self.policy.as_ref().is_some_and(|policy| policy.namespaces || policy.landlock)
    }

    /// The names of those in force.
    pub fn layers(&self) -> Vec<String> {
        self.layers.iter().filter(|layer| layer.state.is_ok()).map(|layer| layer.name.to_owned()).collect()
    }

    pub fn probed_layers(&self) -> &[Layer] {
        &self.layers
    }

    /// The cause and the fix.
    pub fn why_not_confined(&self) -> Option<String> {
        if self.policy.is_none() {
            return Some("--no-sandbox was given".to_owned());
        }
        let missing = |layer: &Layer| Some(format!("no {} ({})", layer.name, layer.state.as_ref().err()?));
        let causes: Vec<_> = self.layers.iter().filter(|layer| layer.name != "seccomp").filter_map(missing).collect();
        (!self.confines_reads()).then(|| causes.join(" and "))
    }
}
