//! A file reads the same however an editor has saved it.

use anim_data::ErrorKind;

use crate::support::{JSON, RON, described, load, refusal};

#[test]
fn marks_line_ends_and_letter_case_change_nothing() {
    for text in [RON, JSON].map(|text| text.replace('\r', "")) {
        let marked = format!("\u{feff}{text}");
        for variant in [
            marked.clone().into_bytes(),
            marked.replace('\n', "\r\n").into_bytes(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            text.replace("InQuad", "in_quad").replace("InCubic", "INCUBIC").replace("Tween", "tween").into_bytes(),
            text.trim_end().replace("  ", "\t").into_bytes(),
        ] {
            assert_eq!(described(&load(variant)), described(&load(&text)));
        }
    }
}

#[test]
fn ron_may_have_comments_and_spaces_anywhere() {
    let plain =
        load(r#"(version: 1, motions: { "a": Tween(to: Scale(2), seconds: 10, ease: OutBack, looping: true) })"#);
    let loose = load(
        r##"#![enable(implicit_some)] /* a */ ( version /* b */ : /* c */ 1 /* d */, motions: { // (e)
            r#"a"# : /* f */ Tween /* g */ (to: Scale (/* h */ 2.0,) /* (i) */, seconds: 1_0 // j
            , ease: OutBack /* (k) */, looping: true // l
        ) , } ) // m"##,
    );
    assert_eq!(described(&loose), described(&plain));
}

#[test]
fn a_mark_and_line_ends_do_not_move_an_error() {
    let text = "(version: 1, motions: {\n  \"a\": Twin()\n})";
    let error = refusal(format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!((error.line(), error.column()), (Some(2), Some(8)));
    assert_eq!(refusal("\u{feff}(versoin: 1)").column(), Some(2));
}

#[test]
fn another_encoding_is_refused_at_its_first_letter() {
    let error = refusal(b"(version: 1,\n// gr\xf6\xdfer\n)");
    assert!(matches!(error.kind(), ErrorKind::NotText));
    assert_eq!((error.line(), error.column()), (Some(2), Some(6)));
}
