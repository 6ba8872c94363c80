//! Working folders, `INFO folder`, and zips.

use std::{fs, io::Write};

use zip::{ZipWriter, write::SimpleFileOptions};

use crate::harness::{Run, Scratch};

#[test]
fn a_brain_runs_in_its_folder_and_is_told_where_to_keep_files() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("mine")).unwrap();
    scratch.play(&["log:log", "log:log"], "--dir 2:mine --out out").json();
    for (log, home) in [("log", "out/brains/1"), ("mine/log", "out/brains/2")] {
        let log = scratch.read(log);
        let told = log.lines().find_map(|line| line.strip_prefix("INFO folder ")).unwrap();
        assert_eq!(fs::canonicalize(told).unwrap(), scratch.path(home).canonicalize().unwrap());
    }
    let error = scratch.play(&["plain", "plain"], "--dir 2:absent").error();
    assert!(error.contains("there is no folder absent"), "{error}");
}

/// A file whose text starts with `->` is a link.
fn write_zip(scratch: &Scratch, files: &[(&str, &str)]) {
    let mut zip = ZipWriter::new(fs::File::create(scratch.path("BRAIN 21.ZIP")).unwrap());
    for &(name, text) in files {
        if let Some(target) = text.strip_prefix("->") {
            zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap();
        } else {
            zip.start_file(name, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
    }
    zip.finish().unwrap();
}

#[test]
fn a_bad_zip_is_refused_with_its_cause_and_leaves_nothing() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("temp")).unwrap();
    let error = || {
        let mut command = scratch.play(&["plain"], "");
        let error = command.arg("BRAIN 21.ZIP").env("TMPDIR", scratch.path("temp")).error();
        assert_eq!(fs::read_dir(scratch.path("temp")).unwrap().count(), 0);
        error
    };
    for (second, cause) in [
        (("../escaped", ""), "leads out of its folder"),
        (("a\\..\\..\\escaped", ""), "leads out of its folder"),
        (("link", "->.."), "is a link"),
        (("pbrain-a.exe/b", ""), "cannot unpack"),
    ] {
        write_zip(&scratch, &[("pbrain-a.exe", ""), second]);
        assert!(error().contains(cause), "{}", error());
    }
    write_zip(&scratch, &[("brain/pbrain-a.exe", ""), ("old.exe", "")]);
    assert!(error().contains("no pbrain*.exe at its top level"));

    // The size that the zip's directory states for its file.
    write_zip(&scratch, &[("pbrain-a.exe", "four")]);
    let mut bytes = fs::read(scratch.path("BRAIN 21.ZIP")).unwrap();
    let size = bytes.windows(4).position(|it| it == b"PK\x01\x02").unwrap() + 24;
    for (stated, cause) in [(3_u32 << 30, "over 2 GB"), (2, "cannot unpack")] {
        bytes[size..size + 4].copy_from_slice(&stated.to_le_bytes());
        fs::write(scratch.path("BRAIN 21.ZIP"), &bytes).unwrap();
        assert!(error().contains(cause), "{}", error());
    }
    scratch.write("BRAIN 21.ZIP", "<html>404</html>");
    assert!(error().contains("invalid Zip archive"), "{}", error());
}

#[cfg(unix)]
fn write_script(scratch: &Scratch, name: &str, text: &str) {
    // Written by another process, since a file that we hold open cannot be run after a fork.
    scratch.write("script", &format!("#!/bin/sh\n{text}\n"));
    let mut install = std::process::Command::new("install");
    assert!(
        install.arg(scratch.path("script")).arg(scratch.path(name)).status().unwrap().success()
    );
}

#[cfg(unix)]
#[test]
fn a_zip_plays_through_wine_beside_its_files() {
    let scratch = Scratch::new();
    let program = format!("test -f data/weights && exec {}", crate::stand_in::command("plain"));
    let files =
        [("pbrain-z64.exe", "exit 1"), ("pbrain-z_freestyle.exe", &program), ("data/weights", "")];
    write_zip(&scratch, &files);
    // This Wine runs shell scripts.
    write_script(&scratch, "wine", r#"exec /bin/sh "$@""#);
    let play = || {
        let mut command = scratch.play(&["plain"], "--out out");
        command.arg("BRAIN 21.ZIP").env("PATH", scratch.path(""));
        command
    };
    let brain = &play().json()["brains"][1];
    assert_eq!(
        (brain["name"].as_str(), brain["forfeits"].as_u64()),
        (Some("z_freestyle"), Some(0))
    );
    assert_eq!(play().json()["games"], 2);

    write_zip(&scratch, &files[1..]);
    assert!(play().error().contains("the program of z_freestyle has changed"));
    fs::remove_file(scratch.path("wine")).unwrap();
    assert!(play().error().contains("wine cannot be run"));
}

#[cfg(unix)]
#[test]
fn a_brains_file_is_found_in_its_folder_or_in_ours() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("mine")).unwrap();
    write_script(
        &scratch,
        "mine/a.sh",
        &format!("test -f a.sh && exec {}", crate::stand_in::command("plain")),
    );
    for brain in ["a.sh", "mine/a.sh", "sh ./a.sh", "sh mine/a.sh"] {
        assert_eq!(scratch.play(&["plain"], "--dir 2:mine").arg(brain).json()["games"], 2);
    }
}

#[test]
fn a_failed_launch_is_tried_again_and_counted_apart_but_four_lose_the_game() {
    // The first two are before the match, and then the third to the fifth are for game 1.
    for (failing, counted, forfeits) in [("1,3,4", 2, 0), ("1,3,4,5,6", 3, 1)] {
        let scratch = Scratch::new();
        let brains = [&*format!("flaky:{failing}"), "plain"];
        scratch.play(&brains, "--out out --jobs 1 --draw-after 8").json();
        let summary = scratch.shisan("report out --json").json();
        let launches = [0, 1].map(|brain| &summary["brains"][brain]["failed_launches"]);
        assert_eq!(launches, [counted, 0]);
        assert_eq!(
            [&summary["games"], &summary["forfeits"], &summary["losses"]],
            [2, forfeits, forfeits]
        );
    }
}
