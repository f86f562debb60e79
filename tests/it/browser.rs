//! Headless Chromium, driven through its DevTools pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::has_tool;

pub struct Browser {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    /// Uncaught errors, and whatever a page's policy refused.
    pub complaints: Vec<String>,
    pub home: TempDir,
}

impl Browser {
    pub fn start() -> Option<Self> {
        has_tool("chromium").then_some(())?;
        let home = tempfile::tempdir().unwrap();
        // Chromium's own sandbox cannot start as root.
        let as_root = (home.path().metadata().unwrap().uid() == 0).then_some("--no-sandbox");
        let mut process = Command::new("sh")
            .args([
                "-c",
                r#"exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1"#,
                "sh",
                "--headless",
                "--remote-debugging-pipe",
            ])
            .args([
                "--disable-gpu",
                "--disable-dev-shm-usage",
                "--disable-background-networking",
            ])
            .args([
                "--disable-component-update",
                "--host-resolver-rules=MAP * ~NOTFOUND",
            ])
            .arg(format!(
                "--user-data-dir={}",
                home.path().join("profile").display()
            ))
            .args(as_root)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self {
            process,
            replies,
            session: Value::Null,
            calls: 0,
            complaints: Vec::new(),
            home,
        };
        let downloads = json!({"behavior": "allow", "downloadPath": browser.home.path()});
        browser.call("Browser.setDownloadBehavior", downloads);
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        browser.session = browser.call(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        )["sessionId"]
            .take();
        browser.call("Runtime.enable", json!({}));
        browser.call("Log.enable", json!({}));
        Some(browser)
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut request = json!({"id": self.calls, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        write!(self.process.stdin.as_ref().unwrap(), "{request}\0").unwrap();
        loop {
            let mut bytes = Vec::new();
            assert!(
                self.replies.read_until(0, &mut bytes).unwrap() > 0,
                "Chromium ended"
            );
            let mut reply: Value = serde_json::from_slice(&bytes[..bytes.len() - 1]).unwrap();
            if reply["method"] == "Runtime.exceptionThrown"
                || reply["params"]["entry"]["level"] == "error"
            {
                self.complaints.push(reply.to_string());
            } else if reply["id"] == self.calls {
                return reply["result"].take();
            }
        }
    }

    pub fn open(&mut self, page: impl AsRef<Path>) {
        self.call(
            "Page.navigate",
            json!({"url": format!("file://{}", page.as_ref().display())}),
        );
        self.wait_for("location.protocol == 'file:' && document.readyState == 'complete'");
    }

    pub fn value(&mut self, script: &str) -> Value {
        self.call(
            "Runtime.evaluate",
            json!({"expression": script, "returnByValue": true}),
        )["result"]["value"]
            .take()
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let script =
            format!("[...document.querySelectorAll({selector:?})].map(node => node.textContent)");
        serde_json::from_value(self.value(&script)).unwrap()
    }

    #[track_caller]
    pub fn wait_for(&mut self, condition: &str) {
        wait(condition, || self.value(condition) == true);
    }

    /// Focuses the first match, types the text, and presses Enter.
    pub fn enter(&mut self, selector: &str, text: &str) {
        self.value(&format!("document.querySelector({selector:?}).focus()"));
        if !text.is_empty() {
            self.call("Input.insertText", json!({"text": text}));
        }
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}),
            );
        }
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        // It ends when its pipe closes.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}

#[track_caller]
pub fn wait(what: &str, mut is_done: impl FnMut() -> bool) {
    let mut tries =
        std::iter::repeat_with(|| std::thread::sleep(Duration::from_millis(20))).take(3_000);
    assert!(tries.any(|()| is_done()), "waited a minute for {what}");
}
