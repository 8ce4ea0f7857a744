//! Kills a process with all that it started.

/// An environment variable that marks a child and its descendants. Each child gets a value of its own.
pub(super) const MARK: &str = "TOOLVET_PROCESS";

#[derive(Clone, PartialEq, Eq)]
pub(super) struct ProcessTree {
    pub(super) root: u32,
    pub(super) mark: String,
}

impl ProcessTree {
    #[cfg(unix)]
    pub(super) fn kill(&self) {
        use rustix::process::{Pid, Signal, kill_process, kill_process_group};
        let pid = |id: u32| Pid::from_raw(id.cast_signed());
        let strays = self.members();
        if let Some(group) = pid(self.root) {
            _ = kill_process_group(group, Signal::KILL);
        }
        for stray in strays.into_iter().filter_map(pid) {
            _ = kill_process(stray, Signal::KILL);
        }
    }

    #[cfg(not(unix))]
    pub(super) fn kill(&self) {
        _ = std::process::Command::new("taskkill").args(["/F", "/T", "/PID", &self.root.to_string()]).output();
    }

    /// The ids of the processes in this tree. A process may leave its group and outlive its parent, so they are found
    /// by their mark in `/proc`, on systems that have it.
    #[cfg(unix)]
    fn members(&self) -> Vec<u32> {
        let marked = format!("{MARK}={}", self.mark);
        let mut members = Vec::new();
        let mut others = Vec::new();
        for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
            let Some(id) = entry.file_name().to_str().and_then(|name| name.parse::<u32>().ok()) else { continue };
            let environment = std::fs::read(entry.path().join("environ")).unwrap_or_default();
            if environment.split(|&byte| byte == 0).any(|variable| variable == marked.as_bytes()) {
                members.push(id);
            } else {
                let status = std::fs::read_to_string(entry.path().join("status")).unwrap_or_default();
                let parent = status.lines().find_map(|line| line.strip_prefix("PPid:")?.trim().parse::<u32>().ok());
                others.extend(parent.map(|parent| (id, parent)));
            }
        }
        // A child may have been started without the mark, so the children of every member are added too.
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            members.extend(others.extract_if(.., |(_, parent)| *parent == member).map(|(id, _)| id));
            next += 1;
        }
        members
    }
}
