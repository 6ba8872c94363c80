//! The real files have megabytes, so these are built byte by byte from each release's layout.

use std::{fs, path::PathBuf};

use tempfile::TempDir;

use crate::{files, train};

/// Two games of Renju, each of one stone and one turn. The first is fitted to and the second held out.
const GAMES_1: &[u8] = b"shisan games 1\n\x04\x0f\x01\x01\x07\x07\x08\x06\x08\x07\x9c\xff\
    \x04\x0f\x01\x01\x07\x07\x08\x07\x08\x07\x9c\xff";
const WEIGHTS_6: &[u8] = b"shisan weights 6\x05\0\x35\x32\x20\0\x20\0\x10\0\x10\0";

/// `--steps 9 --rate 0.5`, as 0.1.0 and 0.2.0 hashed it. The last also has `--bounds 0.25`.
const SCHEDULE_2: &[u8] = b"Schedule { steps: Some(9), rate: Some(0.5), prior: 1.0 }";
const SCHEDULE_5: &[u8] = b"\0\0\0\x3f\0\0\x80\x3f\0\0\0\0\x09\0\0\0";
const SCHEDULE_5_BOUNDS: &[u8] = b"\0\0\0\x3f\0\0\x80\x3f\0\0\x80\x3e\x09\0\0\0";
/// Each version, and its rows of parameters.
const VERSION_2: (u8, usize) = (2, 25_314);
const VERSION_5: (u8, usize) = (5, 80_952);

fn weights_3() -> Vec<u8> {
    let rows = (0..5 * 4098_u16).flat_map(|row| row.to_le_bytes().repeat(32));
    b"shisan weights 3".iter().copied().chain(rows).collect()
}

/// What both releases hashed for a fit without `--from`.
fn no_weights() -> Vec<u8> {
    [&b"shisan weights 2"[..], &vec![0; 64 * (3160 + 5 * 938)]].concat()
}

/// After nine steps on [`GAMES_1`] and one measurement, with every number 0.125.
fn checkpoint((version, rows): (u8, usize), schedule: &[u8], start: &[u8]) -> Vec<u8> {
    let game = crc32fast::hash(b"\x07\x07\x08\x06").to_le_bytes();
    let checksum = crc32fast::hash(&[schedule, start, &game].concat()).to_le_bytes();
    let (header, numbers) = (format!("shisan checkpoint {version}\n"), 5 + 3 * 32 * rows);
    [header.as_bytes(), &checksum, b"\x09\0\0\0\x01\0\0\0", &b"\0\0\0\x3e".repeat(numbers)].concat()
}

fn write(folder: &TempDir, name: &str, bytes: &[u8]) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// Finishes the fit of a checkpoint, and gives the bias of the second layer for Black in Renju, less
/// that of the start.
fn finish(checkpoint: &[u8], start: Option<&[u8]>) -> anyhow::Result<i16> {
    let folder = tempfile::tempdir()?;
    let (games, out) = (write(&folder, "games.bin", GAMES_1), folder.path().join("out"));
    write(&folder, "out.checkpoint", checkpoint);
    let from = start.map(|start| write(&folder, "start.bin", start));
    let mut paths = vec![games, "--out".into(), out.clone()];
    paths.extend(from.iter().flat_map(|from| ["--from".into(), from.clone()]));
    train("fit --steps 9 --rate 0.5", &paths)?;
    let bias = |path: &PathBuf| files::weights(Some(path)).unwrap().row(2 * 12_853 + 864)[0];
    Ok(bias(&out) - from.as_ref().map_or(0, bias))
}

#[test]
fn weights_3_are_converted_with_every_row_in_its_place() {
    let folder = tempfile::tempdir().unwrap();
    let paths = [write(&folder, "old.bin", &weights_3()), folder.path().join("new.bin")];
    train("convert", &paths).unwrap();
    // Row 11,032 is the uncertainties' bias.
    let newer = (4098..12_853).map(|row| if row == 11_032 { 192 } else { 0 });
    let rows = (0..5_u16).flat_map(|model| (4098 * model..4098 * (model + 1)).chain(newer.clone()));
    let bytes = rows.flat_map(|number| number.to_le_bytes().repeat(32));
    assert!(WEIGHTS_6.iter().copied().chain(bytes).eq(fs::read(&paths[1]).unwrap()));

    let error = super::weights(&weights_3()[..100]).err().unwrap();
    assert_eq!(error.to_string(), "84 bytes of weights instead of 1311360");
}

#[test]
fn the_checkpoints_of_both_releases_are_resumed() {
    let (three, six) = (weights_3(), [WEIGHTS_6, &vec![0; 64 * 5 * 12_853]].concat());
    for (version, schedule, start) in [
        (VERSION_2, SCHEDULE_2, None),
        (VERSION_2, SCHEDULE_2, Some(&three[..])),
        (VERSION_5, SCHEDULE_5, None),
        (VERSION_5, SCHEDULE_5, Some(&three[..])),
        (VERSION_5, SCHEDULE_5, Some(&six[..])),
        (VERSION_5, SCHEDULE_5_BOUNDS, None),
    ] {
        let checkpoint = checkpoint(version, schedule, start.unwrap_or(&no_weights()));
        // The common term and 0.4 of the model's own, in 256ths.
        assert_eq!(finish(&checkpoint, start).unwrap(), 45, "{version:?}");
    }
}

#[test]
fn a_checkpoint_for_other_starting_weights_is_refused() {
    let error = finish(&checkpoint(VERSION_2, SCHEDULE_2, &weights_3()), None).unwrap_err();
    assert_eq!(error.root_cause().to_string(), "it is for other games or options");
}

#[test]
fn a_fit_that_the_first_release_began_is_still_known_after_its_next_checkpoint() {
    let folder = tempfile::tempdir().unwrap();
    let began_after = |version: u8| {
        write(&folder, "out.checkpoint", format!("shisan checkpoint {version}\n").as_bytes());
        super::began_fit(&folder.path().join("out")).unwrap()
    };
    assert_eq!([5, 2, 5].map(began_after), [false, true, true]);
}
