//! Headless Chromium, driven through its DevTools pipe.

use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use super::{Driver, ENTER, ESCAPE};

pub struct Chromium {
    process: Child,
    replies: BufReader<ChildStdout>,
    session: Value,
    calls: u64,
    complaints: Vec<String>,
}

impl Chromium {
    /// Downloads go to `home`.
    pub fn start(home: &Path) -> Self {
        // Chromium's own sandbox cannot start as root.
        let as_root = (home.metadata().unwrap().uid() == 0).then_some("--no-sandbox");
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
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            ])
            .arg(format!(
                "--user-data-dir={}",
                home.join("profile").display()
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
        };
        browser.call(
            "Browser.setDownloadBehavior",
            json!({"behavior": "allow", "downloadPath": home}),
        );
        browser
    }
}

impl Driver for Chromium {
    fn call(&mut self, method: &str, params: Value) -> Value {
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

    fn new_tab(&mut self) -> Value {
        self.session = Value::Null;
        let target = self.call("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        self.session = self.call("Target.attachToTarget", attach)["sessionId"].take();
        self.call("Runtime.enable", json!({}));
        self.call("Log.enable", json!({}));
        self.session.clone()
    }

    fn switch_to(&mut self, tab: &Value) {
        self.session = tab.clone();
        self.call("Page.bringToFront", json!({}));
    }

    fn navigate(&mut self, url: &str) {
        self.call("Page.navigate", json!({"url": url}));
    }

    fn value(&mut self, script: &str) -> Value {
        let params = json!({"expression": script, "returnByValue": true});
        self.call("Runtime.evaluate", params)["result"]["value"].take()
    }

    fn press(&mut self, key: char) {
        let mut event = match key {
            ENTER => json!({"key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}),
            ESCAPE => json!({"key": "Escape", "windowsVirtualKeyCode": 27}),
            '↓' => json!({"key": "ArrowDown", "windowsVirtualKeyCode": 40}),
            '→' => json!({"key": "ArrowRight", "windowsVirtualKeyCode": 39}),
            _ => json!({"key": key, "text": key}),
        };
        for kind in ["keyDown", "keyUp"] {
            event["type"] = kind.into();
            self.call("Input.dispatchKeyEvent", event.clone());
        }
    }

    fn choose_file(&mut self, selector: &str, file: &Path) {
        let found = self.call(
            "Runtime.evaluate",
            json!({"expression": format!("document.querySelector({selector:?})")}),
        );
        self.call(
            "DOM.setFileInputFiles",
            json!({"objectId": found["result"]["objectId"], "files": [file]}),
        );
    }

    fn complaints(&self) -> &[String] {
        &self.complaints
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // It ends when its pipe closes.
        drop(self.process.stdin.take());
        let _ = self.process.wait();
    }
}
