//! The stand-in brain is this very test program, told to run only the "test" below. The lines that
//! the test runner prints around it double as an old brain's stray output.

use std::{collections::HashSet, io::Write, thread::sleep, time::Duration};

/// The command line of a stand-in. `habit` is `plain`, or what it does at its third move request.
pub fn command(habit: &str) -> String {
    let program = std::env::current_exe().unwrap();
    format!("'{}' --ignored --nocapture --exact stand_in::brain habit={habit}", program.display())
}

/// It fills the board row by row.
#[test]
#[ignore = "not a test: the other tests run it as a brain"]
fn brain() {
    let Some(habit) = std::env::args().find_map(|a| Some(a.strip_prefix("habit=")?.to_owned()))
    else {
        return;
    };
    let (habit, argument) = habit.split_once(':').unwrap_or((&habit, ""));
    let (mut size, mut requests, mut swap2) = (0, 0, false);
    let mut taken = HashSet::new();
    let mut script = argument.split_terminator('/');
    let mut hoard = Vec::new();
    if habit == "stillborn" {
        eprint!("no such module");
        std::process::exit(1);
    }
    if habit == "flaky" {
        // A byte in a file counts each launch, and those with these numbers fail.
        let mut count =
            std::fs::File::options().create(true).append(true).open("launches").unwrap();
        count.write_all(b".").unwrap();
        if argument.split(',').any(|it| it.parse() == Ok(count.metadata().unwrap().len())) {
            std::process::exit(1);
        }
    }
    println!();
    for line in std::io::stdin().lines().map(Result::unwrap) {
        if habit == "log" {
            let mut log =
                std::fs::File::options().create(true).append(true).open(argument).unwrap();
            log.write_all(format!("{line}\n").as_bytes()).unwrap();
        }
        let numbers: Vec<usize> =
            line.split([' ', ',']).filter_map(|word| word.parse().ok()).collect();
        match (line.split(' ').next().unwrap(), &numbers[..]) {
            ("START", _) if habit == "refuse" => println!("ERROR unsupported size"),
            ("START", &[side]) => {
                size = side;
                println!("Old Brain 1.0, (c) 1999\nError: no opening book\nOK");
            }
            // A script is for the first game's seat.
            ("INFO", _) if habit == "script" && line == "INFO seed 2" => std::process::exit(3),
            ("INFO", _) => println!("UNKNOWN key"),
            ("END", _) if habit != "linger" => std::process::exit(0),
            ("BOARD" | "SWAP2BOARD", _) => swap2 = line != "BOARD",
            (_, &[x, y, ..]) => _ = taken.insert((x, y)),
            _ => {}
        }
        if line != "DONE" && !line.starts_with("TURN") && !line.ends_with("step1") {
            continue;
        } else if habit == "script" {
            // Replies are apart by `/`, and a reply's lines by `;`.
            let Some(reply) = script.next() else { std::process::exit(3) };
            println!("{}", reply.replace('_', " ").replace(';', "\n"));
            continue;
        }

        let mut free =
            (0..size * size).map(|at| (at % size, at / size)).filter(|p| !taken.contains(p));
        if swap2 {
            // The argument gives the number of stones for each of the three steps.
            let steps = if habit == "swap2" { argument } else { "311" };
            let count = steps.as_bytes()[taken.len() / 2] - b'0';
            let points: Vec<_> = free.take(count.into()).map(|(x, y)| format!("{x},{y}")).collect();
            println!("{}", if count == 0 { "SWAP".into() } else { points.join(" ") });
            continue;
        }
        let (x, y) = free.next().unwrap();
        requests += 1;
        match habit {
            "slow" => sleep(Duration::from_millis(argument.parse().unwrap())),
            "says" => println!("MESSAGE depth 4-6 ev {argument} n 900 tm 1 pv {x},{y} 14,14"),
            _ if requests != 3 => {}
            "crash" => std::process::exit(3),
            "traceback" => {
                let noise = String::from_iter((0..100_000).map(|line| format!("noise {line}\n")));
                eprint!("{noise}IndexError: \u{1b}[1m</script>");
                std::process::exit(1);
            }
            // Once in a match, which the file records, it stops the manager for two seconds.
            #[cfg(target_os = "linux")]
            "suspend" if std::fs::File::create_new(argument).is_ok() => {
                let manager = std::os::unix::process::parent_id().to_string();
                crate::signals::signal("STOP", &manager);
                sleep(Duration::from_secs(2));
                crate::signals::signal("CONT", &manager);
            }
            "hang" => sleep(Duration::MAX),
            "flood" => loop {
                println!("MESSAGE {}", "more ".repeat(200));
            },
            "endless-line" => loop {
                print!("{}", "1,1".repeat(1000));
            },
            "nonsense" => {
                println!("\u{1b}[2Jmy move is \"h8]\"");
                continue;
            }
            "off-board" => println!("-1,300"),
            "occupied" => println!("0,0"),
            "hoard" => hoard.resize(200 << 20, 1_u8),
            _ => {}
        }
        std::hint::black_box(&hoard);
        taken.insert((x, y));
        println!("MESSAGE 9,9\n{x},{y}");
    }
    if habit == "linger" {
        sleep(Duration::MAX);
    }
}
