//! Headless browsers, used as a person would: with real key presses.

mod chromium;
mod firefox;

use std::ops::{Deref, DerefMut};
use std::path::Path;
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::has_tool;

pub const ENTER: char = '\n';
pub const ESCAPE: char = '\u{1b}';
/// The marking page is inert until it has its storage.
const IS_READY: &str =
    "!window.isLeft && document.readyState == 'complete' && !document.querySelector('[inert]')";

pub trait Driver {
    /// A command of the browser's own protocol.
    fn call(&mut self, method: &str, params: Value) -> Value;
    /// Opens a tab, goes to it, and gives its handle.
    fn new_tab(&mut self) -> Value;
    fn switch_to(&mut self, tab: &Value);
    fn navigate(&mut self, url: &str);
    fn value(&mut self, script: &str) -> Value;
    fn press(&mut self, key: char);
    fn choose_file(&mut self, selector: &str, file: &Path);
    /// Uncaught errors, and whatever a page's policy refused. Only Chromium tells.
    fn complaints(&self) -> &[String] {
        &[]
    }
}

pub struct Browser {
    driver: Box<dyn Driver>,
    pub first_tab: Value,
    /// Chromium has one storage for all files, and Firefox one for each path.
    pub shares_storage: bool,
    /// Holds the profile and the downloads.
    pub home: TempDir,
}

impl Browser {
    pub fn start() -> Option<Self> {
        Self::with("chromium", |home| Box::new(chromium::Chromium::start(home)))
    }

    pub fn firefox() -> Option<Self> {
        Self::with("firefox-esr", |home| {
            Box::new(firefox::Firefox::start(home))
        })
    }

    pub fn each() -> impl Iterator<Item = Self> {
        [Self::start, Self::firefox]
            .into_iter()
            .filter_map(|start| start())
    }

    fn with(tool: &str, start: fn(&Path) -> Box<dyn Driver>) -> Option<Self> {
        has_tool(tool).then_some(())?;
        eprintln!("in {tool}");
        let home = tempfile::tempdir().unwrap();
        let mut driver = start(home.path());
        Some(Self {
            first_tab: driver.new_tab(),
            shares_storage: tool == "chromium",
            driver,
            home,
        })
    }

    pub fn open(&mut self, page: impl AsRef<Path>) {
        self.visit(&format!("file://{}", page.as_ref().display()));
    }

    pub fn visit(&mut self, address: &str) {
        self.leave();
        self.navigate(address);
        self.wait_for(IS_READY);
    }

    pub fn reload(&mut self) {
        self.leave();
        self.value("location.reload()");
        self.wait_for(IS_READY);
    }

    /// As one who answers "Leave" if the page asks.
    fn leave(&mut self) {
        self.value("window.onbeforeunload?.(); window.onbeforeunload = null; window.isLeft = true");
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script =
            format!("[...document.querySelectorAll({selector:?})].map(node => node.textContent)");
        serde_json::from_value(self.value(&script)).unwrap()
    }

    /// What a field holds.
    pub fn field(&mut self, selector: &str) -> Value {
        self.value(&format!("document.querySelector({selector:?}).value"))
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        wait(condition, || self.value(condition) == true);
    }

    /// Types into whatever has the focus.
    pub fn keys(&mut self, keys: &str) {
        keys.chars().for_each(|key| self.press(key));
    }

    /// Focuses the first match, as Tab does.
    pub fn focus(&mut self, selector: &str) {
        self.value(&format!(
            "{{ const it = document.querySelector({selector:?}); it.focus(); it.select?.() }}"
        ));
    }

    /// Focuses the first match, types the text, and presses Enter.
    pub fn enter(&mut self, selector: &str, text: &str) {
        self.focus(selector);
        self.keys(text);
        self.press(ENTER);
    }

    /// With the mouse, at the right end of the first match. Only in Chromium.
    pub fn click(&mut self, selector: &str) {
        let place = self.value(&format!(
            "document.querySelector({selector:?}).getBoundingClientRect().toJSON()"
        ));
        let [x, y] = ["right", "bottom"].map(|side| place[side].as_f64().unwrap() - 8.0);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Waits until the first match has this text.
    #[track_caller]
    pub fn sees(&mut self, selector: &str, text: &str) {
        self.wait_for(&format!(
            "document.querySelector({selector:?})?.textContent.includes({text:?})"
        ));
    }

    pub fn choose(&mut self, selector: &str, option: &str) {
        self.value(&format!(
            "{{ const it = document.querySelector({selector:?}); it.value = {option:?}; it.dispatchEvent(new Event('change')) }}"
        ));
    }
}

impl Deref for Browser {
    type Target = dyn Driver;
    fn deref(&self) -> &Self::Target {
        &*self.driver
    }
}

impl DerefMut for Browser {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut *self.driver
    }
}

#[track_caller]
pub fn wait(what: &str, mut is_done: impl FnMut() -> bool) {
    let mut tries =
        std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(20))).take(3_000);
    assert!(tries.any(|()| is_done()), "waited a minute for {what}");
}
