//! How time and memory grow when the input is ten times as large.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use crate::measure::{compare, heading, loadgo, once, row};
use crate::{in_project, sources};

/// Writes the files for a job of this size, and returns the command that does the job.
type Prepare = fn(usize) -> Command;

const JOBS: [(&str, usize, Prepare); 6] = [
    ("Assemble 300,000 lines", 300_000, assemble),
    ("Link 20,000 modules", 20_000, link),
    ("Check a listing of 50,000 lines", 50_000, check_listing),
    ("Check a table of 12,500 symbols", 50_000, check_symbols),
    ("Grade a folder of 10,000 submissions", 10_000, grade_folder),
    ("Grade a zip of 10,000, with a roster", 10_000, grade_zip),
];

pub fn table() {
    heading(&[
        "Job",
        "Time",
        "Memory",
        "Growth of time",
        "Growth of memory",
    ]);
    for (job, size, prepare) in JOBS {
        let (small, [Some(large)]) = compare(prepare(size / 10), [Some(prepare(size))]) else {
            continue;
        };
        assert_eq!((small.status, large.status), (0, 0), "{job}");
        let [time, memory] = [large.seconds / small.seconds, large.bytes / small.bytes]
            .map(|growth| format!("{growth:.1}"));
        row(&[job, &large.time(), &large.memory(), &time, &memory]);
    }
}

fn assemble(lines: usize) -> Command {
    sources::sic(&format!("{lines}.asm"), lines);
    loadgo(&format!("asm {lines}.asm -o out.obj"))
}

fn link(modules: usize) -> Command {
    sources::sections(&format!("{modules}.asm"), modules);
    once(&mut loadgo(&format!("asm {modules}.asm -o {modules}.obj")));
    loadgo(&format!("link {modules}.obj -o out.obj"))
}

fn check_listing(lines: usize) -> Command {
    once(assemble(lines).args(["--listing", &format!("{lines}.lst")]));
    loadgo(&format!("diff {lines}.asm {lines}.lst"))
}

fn check_symbols(lines: usize) -> Command {
    once(assemble(lines).args(["--symbols", &format!("{lines}.sym")]));
    loadgo(&format!("diff {lines}.asm {lines}.sym --as symbols"))
}

/// The file name and the records of each student's answer to `copy.asm`.
fn submissions(students: usize) -> impl Iterator<Item = (String, String)> {
    fs::copy(in_project("programs/fig2-1.asm"), "copy.asm").unwrap();
    let records = once(&mut loadgo("asm --two-pass copy.asm")).output;
    (0..students).map(move |student| {
        let answer = sources::submission(&records, student);
        (format!("s{student}.obj"), answer)
    })
}

fn grade_folder(students: usize) -> Command {
    fs::create_dir(students.to_string()).unwrap();
    for (name, answer) in submissions(students) {
        fs::write(format!("{students}/{name}"), answer).unwrap();
    }
    loadgo(&format!("grade copy.asm {students} --format csv"))
}

fn grade_zip(students: usize) -> Command {
    let mut archive = zip::ZipWriter::new(File::create(format!("{students}.zip")).unwrap());
    for (name, answer) in submissions(students) {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(name, options).unwrap();
        archive.write_all(answer.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let roster: String = (0..students).map(|number| format!("s{number}\n")).collect();
    fs::write(format!("{students}.txt"), roster).unwrap();
    loadgo(&format!(
        "grade copy.asm {students}.zip --roster {students}.txt --format csv"
    ))
}
