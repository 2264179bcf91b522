//! Each site's layout gives the right students, and a roster matches the right ones.

use super::*;
use crate::properties::classes::{RUBRIC, filled_gradebook, grade_class};

const RIGHT: &str = include_str!("../../../objects/fig2-18.obj");

/// A file is `path=text`, or only a path if it holds the right records.
fn texts(files: &[&str]) -> Vec<(String, String)> {
    let pairs = files
        .iter()
        .map(|file| file.split_once('=').unwrap_or((file, RIGHT)));
    pairs
        .map(|(path, text)| (path.into(), text.into()))
        .collect()
}

/// For each row: the name, the id, the file that counts and the number of skipped files.
fn students(files: &[&str]) -> Vec<String> {
    let mut rows = Vec::new();
    for grade in grade_class(&RUBRIC, &texts(files), None).0.grades {
        let file = grade.score.and(grade.tasks[0].file.as_deref());
        let [name, id] =
            [&grade.student.name, &grade.student.id].map(|it| it.as_deref().unwrap_or("-"));
        rows.push(format!(
            "{name}, {id}, {}, {}",
            file.unwrap_or("review"),
            grade.skipped.len()
        ));
    }
    rows
}

#[test]
fn canvas_keeps_namesakes_apart_and_typed_text_needs_review() {
    let files = [
        "x/roekim_101_9001_p.obj",
        "x/roekim_101_9002_q.pdf=%PDF-",
        "x/roekim_LATE_202_text.html",
    ];
    assert_eq!(
        students(&files),
        ["roekim, 202, review, 0", "roekim, 101, p.obj, 1"]
    );
}

#[test]
fn moodle_has_folders_or_flat_names() {
    let files = [
        "Kim Roe_71_assignsubmission_file/src/p.obj",
        "Kim Roe_71_assignsubmission_onlinetext/onlinetext.html=Hello.",
        "Kim Roe_72_assignsubmission_file_my_p.obj",
    ];
    assert_eq!(
        students(&files),
        ["Kim Roe, 71, src/p.obj, 1", "Kim Roe, 72, my_p.obj, 0"]
    );
}

#[test]
fn blackboard_takes_the_latest_attempt_and_reads_the_receipt() {
    let files = [
        "HW_1_k_roe_attempt_2026-03-02-10-00-00_old.obj",
        "HW_1_k_roe_attempt_2026-03-10-09-00-00.txt=Name: Kim Roe (k_roe)",
        "HW_1_k_roe_attempt_2026-03-10-09-00-00_p.obj",
    ];
    assert_eq!(students(&files), ["Kim Roe, k_roe, p.obj, 2"]);
    assert_eq!(students(&files[..2]), ["Kim Roe, k_roe, review, 2"]);
}

#[test]
fn brightspace_has_a_folder_or_a_file_for_each_attempt() {
    let files = [
        "index.html",
        "11-7 - Kim Roe - Mar 10, 2026 105 PM/p.obj",
        "11-7 - Kim Roe - Mar 2, 2026 905 AM - old.obj",
    ];
    assert_eq!(students(&files), ["Kim Roe, 11, p.obj, 1"]);
}

#[test]
fn gradescope_gives_each_member_of_a_group_a_grade() {
    let files = [
        "assignment_7_export/submission_5/p.obj",
        "assignment_7_export/submission_6/p.obj",
        "assignment_7_export/submission_metadata.yml=submission_5:\n  :submitters:\n  \
         - :name: Kim Roe\n    :sid: '071'\n  - :name: Jo Doe\n    :sid: 72\n",
    ];
    assert_eq!(
        students(&files),
        [
            "-, -, review, 0",
            "Kim Roe, 071, p.obj, 0",
            "Jo Doe, 72, p.obj, 0"
        ]
    );
}

#[test]
fn a_file_that_fits_no_layout_is_a_submission_only_if_it_is_an_answer() {
    let files = [
        "a_101_9001_p.obj",
        "b_102_9002_p.obj",
        "by-mail.obj",
        "index.html=Hello",
    ];
    assert_eq!(students(&files)[2..], ["-, -, by-mail.obj, 0"]);
}

#[test]
fn names_that_may_or_may_not_be_one_students_stay_apart_and_need_review() {
    let files = ["hw_1_1001_ada.obj", "hw_1_1002_bob.obj", "hw_2_1003_cy.obj"];
    assert_eq!(
        students(&files),
        [
            "-, -, review, 0",
            "-, -, review, 0",
            "-, -, hw_2_1003_cy.obj, 0"
        ]
    );
    assert_eq!(
        students(&["hw/ada/p.obj", "hw/bob/p.obj"]),
        ["-, -, review, 0"]
    );
}

/// For each person of a roster, the submission that they get a score for.
fn matches(roster: &str, files: &[&str]) -> Vec<String> {
    let mut grades = grade_class(&RUBRIC, &texts(files), Some(roster)).0.grades;
    grades.retain(|grade| grade.student.person.is_some());
    grades.sort_by_key(|grade| grade.student.person);
    let describe = |grade: crate::grade::Grade| match grade.score {
        None => "review".into(),
        Some(_) if !grade.submitted => "absent".into(),
        Some(_) => grade.student.submission,
    };
    grades.into_iter().map(describe).collect()
}

#[test]
fn a_roster_matches_whole_names_in_any_case_and_order() {
    let files = [
        "Al Bo/p.obj",
        "KIM.obj",
        "Zoe\u{308}/p.obj",
        "jo_hw1.obj",
        "Ed Fox/p.obj",
    ];
    assert_eq!(
        matches("Al\nAl Bo\nZoë\nkim\njo\nFox, Ed\n", &files),
        [
            "absent",
            "Al Bo",
            "Zoe\u{308}",
            "KIM.obj",
            "jo_hw1.obj",
            "Ed Fox"
        ]
    );
}

#[test]
fn a_roster_with_no_headings_matches_by_any_cell() {
    let roster =
        "101,Kim Roe,kim@example.edu\n102,Jo Doe,jd@example.edu\n103,Al Bo,al@example.edu\n";
    assert_eq!(
        matches(roster, &["Kim Roe.obj", "jd/p.obj", "103.obj"]),
        ["Kim Roe.obj", "jd", "103.obj"]
    );
    assert_eq!(
        matches("Roe,Kim\nDoe,Jo\n", &["Kim Roe.obj"]),
        ["Kim Roe.obj", "absent"]
    );
}

#[test]
fn an_id_that_differs_outweighs_a_name_that_agrees() {
    let roster = "Student,ID,Section\n\"Roe, Kim\",101,A\n\"Doe, Jo\",102,A\n";
    let files = ["roekim_303_9001_p.obj", "doejo_102_9002_p.obj"];
    assert_eq!(matches(roster, &files), ["review", "doejo_102"]);
    let anonymous = ["anon_101_9001_p.obj", "doejo_102_9002_p.obj"];
    assert_eq!(matches(roster, &anonymous), ["review", "doejo_102"]);
}

#[test]
fn namesakes_with_no_id_are_not_guessed() {
    let roster = "OrgDefinedId,Last Name,First Name\n#12,Roe,Kim\n#2,Roe,Kim\n#11,Doe,Jo\n";
    let files = [
        "11-7 - Kim Roe - Mar 2, 2026 905 AM - p.obj",
        "12-7 - Jo Doe - Mar 2, 2026 905 AM - p.obj",
    ];
    assert_eq!(
        matches(roster, &files),
        ["review", "review", "12-7 - Jo Doe"]
    );
}

#[test]
fn a_part_of_a_name_that_fits_two_people_is_not_guessed() {
    let roster = "Username,Name\nli,Li Na\nlw,Li Wei\nkr,Kim Roe\n";
    assert_eq!(
        matches(roster, &["Li_Wei_hw1.obj", "kim_roe_hw1.obj"]),
        ["review", "review", "kim_roe_hw1.obj"]
    );
    let file = ["HW_k_roe_attempt_2026-03-02-10-00-00_p.obj"];
    assert_eq!(matches("k_roe\nroe\n", &file), ["review", "review"]);
    assert_eq!(matches("k_roe\n", &file), ["HW_k_roe"]);
}

#[test]
fn a_translated_worksheet_has_its_groups_and_its_anonymous_participants_found() {
    let roster = "Identifiant,Nom complet,Groupe,Note,Note maximale\n\
                  Participant 1,Kim Roe,B,,20\nParticipant 2,Jo Doe,A,,20\n";
    let [a, b] = ["A_1_assignsubmission_file", "B_2_assignsubmission_file"];
    assert_eq!(matches(roster, &[a, b]), [b, a]);
    let anonymous = "Participant_2_assignsubmission_file";
    assert_eq!(matches(roster, &[anonymous]), ["absent", anonymous]);
}

#[test]
fn a_translated_worksheet_knows_of_work_that_the_export_lacks() {
    let roster = "ID,Nom,Courriel,Statut,Note,Note maximale\n\
                  Participant 1,Kim Roe,k@x,Remis pour évaluation,,20\n\
                  Participant 2,Jo Doe,j@x,Remis pour évaluation - en retard de 2 jours,,20\n\
                  Participant 3,Al Poe,a@x,Pas de travail remis,,20\n";
    let work = "Kim Roe_1_assignsubmission_file";
    assert_eq!(matches(roster, &[work]), [work, "review", "absent"]);
}

#[test]
fn an_absence_is_certain_only_if_the_worksheet_says_so() {
    let work = "Kim Roe_1_assignsubmission_file";
    for (status, result) in [
        (
            "No submission - Assignment is overdue by: 12 days 3 hours",
            "absent",
        ),
        (
            "Keine Abgabe - Aufgabe ist überfällig seit: 2 Tage",
            "absent",
        ),
        ("Gönderim yok", "absent"),
        ("未提出", "absent"),
        ("Reopened", "review"),
        ("Brouillon (non remis)", "review"),
        (
            "Pas de travail remis - Prolongation accordée: 6 mars 23:59",
            "review",
        ),
        ("Keine Abgabe - Verlängerung bis: 6. März 2026", "review"),
        ("Ekkert verkefni", "review"),
    ] {
        let roster = format!(
            "ID,Nom,Service,Statut,Note,Note maximale\n\
             Participant 1,Kim Roe,Informatique,Remis pour évaluation,,20\n\
             Participant 2,Jo Doe,Informatique,{status},,20\n"
        );
        assert_eq!(matches(&roster, &[work]), [work, result], "{status}");
    }
}

#[test]
fn an_absent_person_who_is_excused_or_alone_in_a_team_gets_no_certain_zero() {
    let roster = "Name,HW 1,HW 2\nkim,10,\njo,EX,\nal,10,EX\n";
    assert_eq!(matches(roster, &["kim"]), ["kim", "review", "review"]);
    let roster = "Name,Team\nkim,blue\njo,blue\nal,Team blue\ncy,red\ndi,red\n";
    let results = ["blue", "blue", "review", "absent", "absent"];
    assert_eq!(matches(roster, &["blue"]), results);
}

/// The gradebook of a roster, in which everybody has the same score.
fn gradebook(roster: &str, score: f64) -> Result<String, RosterError> {
    filled_gradebook(&Roster::read(roster.as_bytes(), &[], false)?, score)
}

#[test]
fn each_sites_column_is_filled_in_points() {
    for (roster, last_row) in [
        (
            "Student,ID,HW 1 (5),HW 1 (late) (6)\nPoints Possible,,20.00,5\nA,1,,3\n",
            "A,1,15.1,3",
        ),
        (
            "Student;ID;HW 1 (5)\nMögliche Punkte;;20,00\nA;1;\n",
            "A;1;15,1",
        ),
        (
            "Identifier,Grade,Maximum Grade\nParticipant 7,,10.00\n",
            "Participant 7,7.55,10.00",
        ),
        (
            "Username\tHW 1 [Total Pts: 50 Score] |9\nkroe\t\n",
            "kroe\t37.75",
        ),
        (
            "Username,HW 1 [Total Pts: 50 Percentage] |9\nkroe,\n",
            "kroe,75.5",
        ),
        (
            "Username,HW 1 Points Grade <Numeric MaxPoints:4>,End\n#k,,#\n",
            "#k,3.02,#",
        ),
        ("SID,HW 1,HW 1 - Max Points\n7,,20.0\n", "7,15.1,20.0"),
        ("Name;Section\nKim Roe;7\n", "Kim Roe;7;75.5"),
        ("Spring term\n\nID;HW 1\n7.0;\n", "7.0;75.5"),
        (
            "Student,HW\u{A0}1\nPoints\u{A0}Possible,20\nKim,\n",
            "Kim,15.1",
        ),
        ("ID,HW  1\npoints possible,20\n7,", "7,15.1"),
        ("E-mail,HW 1 [Total\u{A0}Pts: 8 Score]\nk@x,\n", "k@x,6.04"),
    ] {
        let old_row = roster.lines().last().unwrap();
        let filled = gradebook(roster, 75.5).unwrap();
        let expected = roster
            .replace(old_row, last_row)
            .replace(";Section", ";Section;HW 1");
        assert_eq!(filled, expected);
    }
}

#[test]
fn a_heading_may_give_the_points_possible() {
    for (heading, earned) in [
        ("HW 1 /20", "10"),
        ("HW 1 (out of 20)", "10"),
        ("HW 1 [20 pts]", "10"),
        ("HW 1 [20]", "10"),
        ("HW 1 [Puntos totales: 20 Puntuación] |7", "10"),
        ("HW 1 [Puntos totales: 20 Porcentaje] |7", "50"),
        ("HW 1 points", "50"),
        ("HW 1 (due 3/20)", "50"),
    ] {
        let text = format!("Name,{heading}\nKim Roe,\n");
        let roster = Roster::read(text.as_bytes(), &[], false).unwrap();
        assert_eq!(roster.in_points(50.0, 1, 1).unwrap(), earned);
    }
}

#[test]
fn a_row_or_a_column_may_give_the_points_possible() {
    for text in [
        "Name,HW\nFull marks,20\nMax,\n",
        "Name,HW\n,20\nMax,\n",
        "Name,HW\n,/20\nMax,\n",
        "Name,HW /20,Total,Max points\nMax,,,50\n",
        "Name,HW,HW Max Points\nMax,,20\n",
        "Points possible,20\nName,HW\nMax,\n",
        "Name,HW,points_available\nMax,,20\n",
    ] {
        let roster = Roster::read(text.as_bytes(), &[], false).unwrap();
        assert_eq!(roster.people.len(), 1, "{text}");
        assert_eq!(
            roster.in_points(50.0, roster.people[0].row, 1).unwrap(),
            "10"
        );
    }
}

#[test]
fn the_maximum_of_another_column_and_a_row_of_unknown_headings_are_refused() {
    let roster = Roster::read(b"Name,HW,Total,Max points\nKim Roe,,,200\n", &[], false).unwrap();
    assert!(roster.in_points(50.0, 1, 1).is_err());
    assert!(Roster::read(b"Team,Members,HW\nred,Kim Roe,\n", &[], false).is_err());
}

#[test]
fn points_possible_that_are_no_number_are_refused() {
    for roster in [
        "Student,ID,HW 1 (5)\nPoints Possible,,(read only)\nA,1,\n",
        "Student,ID,HW 1 (5)\nPoints Possible,,0\nA,1,\n",
        "Identifier,Grade,Scale\nParticipant 7,,\"Fail\nPass\"\n",
        "Username,HW 1 [Total Pts: 50 Letter] |9\nkroe,\n",
        "Username,HW 1 [Puntos totales: 20 Letra] |9\nkroe,\n",
    ] {
        assert!(
            matches!(gradebook(roster, 50.0), Err(RosterError::NoPoints { .. })),
            "{roster}"
        );
    }
}

#[test]
fn unknown_headings_are_refused_until_a_column_is_named() {
    let roster = b"Matrikel,Nachname\n101,Roe\n102,Doe\n";
    assert!(matches!(
        Roster::read(roster, &[], false),
        Err(RosterError::UnknownHeadings(_))
    ));
    let named = Roster::read(roster, &["id=Matrikel".parse().unwrap()], false).unwrap();
    assert_eq!(named.people[1].label(), "102");
}

#[test]
fn a_new_column_overwrites_no_cell_that_lacks_a_heading() {
    assert_eq!(
        gradebook("ID,Name\n1,Kim,ill\n2,Jo\n", 50.0).unwrap(),
        "ID,Name,,HW 1\n1,Kim,ill,50\n2,Jo,,50\n"
    );
}

#[test]
fn a_list_keeps_its_names_whole_with_a_heading_or_with_quotes() {
    for roster in [
        "Roe, Kim\nJo Doe\n",
        "Name\nRoe, Kim\nJo Doe\n",
        "Name\n\"Roe, Kim\"\nJo Doe\n",
        "\"Roe, Kim\",\nJo Doe,\n,\n",
    ] {
        assert_eq!(
            gradebook(roster, 50.0).unwrap(),
            "Name,HW 1\n\"Roe, Kim\",50\nJo Doe,50\n"
        );
    }
}

#[test]
fn a_roster_over_a_limit_or_with_an_open_quote_is_refused() {
    let error = |roster: &str| match Roster::read(roster.as_bytes(), &[], false) {
        Err(RosterError::Sheet(error)) => Some(error),
        _ => None,
    };
    let wide = format!("ID{}\n{}", ",".repeat(5000), "1\n".repeat(1000));
    for roster in ["a\n".repeat(100_001), "a".repeat((16 << 20) + 1), wide] {
        assert!(matches!(error(&roster), Some(SheetError::TooLarge)));
    }
    assert!(error(&"a\n".repeat(100_000)).is_none());
    let open_quote = "ID,Name\n1,Jo Doe\n2,\"Roe, Kim\n3,Ed Fox\n";
    assert!(matches!(error(open_quote), Some(SheetError::OpenQuote(3))));
}
