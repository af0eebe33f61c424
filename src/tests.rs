//! The README and the manual have no broken link, and no Rust code that goes untested.

use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::TESTED_PAGES;

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

fn manual_pages() -> Vec<PathBuf> {
    let files = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|file| file.extension().is_some_and(|extension| extension == "md")).collect()
}

/// What the checks need of one Markdown file.
#[derive(Default)]
struct Page {
    links: Vec<String>,
    anchors: Vec<String>,
    has_rust: bool,
}

impl Page {
    fn read(file: &Path) -> Self {
        let text = fs::read_to_string(file).unwrap();
        let (mut page, mut heading) = (Self::default(), String::new());
        for event in Parser::new_ext(&text, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string());
                }
                Event::Start(Tag::CodeBlock(kind)) => page.has_rust |= is_rust(&kind),
                Event::Start(Tag::Heading { .. }) => heading.clear(),
                Event::Text(words) | Event::Code(words) => heading.push_str(&words),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&heading)),
                _ => {}
            }
        }
        page
    }
}

/// Rustdoc takes a block for Rust unless it names another language.
fn is_rust(block: &CodeBlockKind) -> bool {
    match block {
        CodeBlockKind::Fenced(language) => language.is_empty() || language.starts_with("rust"),
        CodeBlockKind::Indented => true,
    }
}

/// The anchor that GitHub gives a heading.
fn anchor(heading: &str) -> String {
    heading.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
}

fn resolves(page: &Path, link: &str) -> bool {
    let (path, wanted) = link.split_once('#').unwrap_or((link, ""));
    let file = if path.is_empty() { page.to_owned() } else { page.with_file_name(path) };
    file.exists() && (wanted.is_empty() || Page::read(&file).anchors.iter().any(|anchor| anchor == wanted))
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut broken = Vec::new();
    for page in manual_pages().into_iter().chain([root().join("README.md")]) {
        let relative = Page::read(&page).links.into_iter().filter(|link| !link.contains("://"));
        broken.extend(relative.filter(|link| !resolves(&page, link)).map(|link| format!("{}: {link}", page.display())));
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn every_page_with_rust_code_is_a_doctest() {
    let mut untested = manual_pages();
    untested.retain(|page| {
        Page::read(page).has_rust && !TESTED_PAGES.iter().any(|name| page.file_stem().unwrap() == *name)
    });
    assert!(untested.is_empty(), "add these to src/lib.rs: {untested:?}");
}

#[test]
fn readme_links_to_every_page() {
    let links = Page::read(&root().join("README.md")).links;
    let mut unlisted = manual_pages();
    unlisted.retain(|page| !links.iter().any(|link| root().join(link) == *page));
    assert!(unlisted.is_empty(), "{unlisted:?}");
}

#[test]
fn readme_shows_the_quickstart_as_it_is() {
    let [readme, quickstart] =
        [include_str!("../README.md"), include_str!("../examples/quickstart.rs")].map(|text| text.replace('\r', ""));
    assert!(readme.contains(&format!("```rust\n{quickstart}```")));
    assert!(quickstart.lines().count() < 40);
}
