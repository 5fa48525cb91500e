use computer_use_core::{Arrangement, Code, Framing, Point, Rect, Window};
use computer_use_windows::system::{NativeWindow, ProcessEntry, extended, format, style};
use computer_use_windows_sim::{Quirks, SHELL};

use crate::pc::Pc;

fn overlay(id: u64, pid: u32, class: &str) -> NativeWindow {
    let (bounds, style) = (Rect::new(1500, 0, 300, 200), style::VISIBLE | style::CAPTION);
    NativeWindow { id, pid, class: class.to_owned(), style, bounds, outer: bounds, ..NativeWindow::default() }
}

fn listed(pc: &Pc, id: u64) -> Option<Window> {
    pc.backend().windows().unwrap().into_iter().find(|window| window.id == id)
}

#[test]
fn a_hosted_app_has_its_own_identity_or_none() {
    let pc = Pc::with(Quirks { hosted: true, ..Quirks::default() });
    let (pid, id) = (pc.look.target.pid, pc.look.target.window);
    assert_eq!(pc.window().pid, pid);
    assert_eq!(pc.backend().app(pid).unwrap().ids[2..], ["Example.Desk_abcdefgh12345", "Example.Desk"]);
    pc.click("Send", None).unwrap();
    pc.desktop.arrange(&pc.look, Arrangement::Minimize).unwrap();
    assert_eq!(pc.window().pid, pid);
    let unacquainted = computer_use_core::Backend::windows(&pc.sim.backend()).unwrap();
    assert_eq!(unacquainted.iter().find(|window| window.id == id).unwrap().pid, 0);
}

#[test]
fn the_shells_surfaces_and_consoles_are_told_apart() {
    let pc = Pc::new();
    let pid = pc.look.target.pid;
    let taskbar = NativeWindow {
        style: style::VISIBLE,
        extended_style: extended::TOOL,
        ..overlay(501, SHELL, "Shell_TrayWnd")
    };
    pc.sim.state().overlays = vec![
        taskbar,
        overlay(502, SHELL, "CabinetWClass"),
        overlay(503, SHELL, "#32770"),
        overlay(504, SHELL, "#32770"),
        overlay(505, pid, "ConsoleWindowClass"),
        overlay(506, pid, "Windows.UI.Core.CoreWindow"),
    ];
    pc.sim.state().dialog_items = vec![(503, 12298, overlay(510, SHELL, "ComboBox"))];
    let classes = [501, 502, 503, 504, 505, 506].map(|id| listed(&pc, id).unwrap().classes.join(" "));
    assert_eq!(
        classes,
        ["Shell_TrayWnd", "CabinetWClass", "RunDialog", "", "ConsoleWindowClass conhost.exe", ""]
    );
}

#[test]
fn cloaked_and_root_windows_are_not_there_and_a_ghost_is_nobodys() {
    let pc = Pc::new();
    let cloaked = NativeWindow { cloaked: true, ..overlay(501, SHELL, "CabinetWClass") };
    pc.sim.state().overlays = vec![cloaked, overlay(502, SHELL, "Ghost"), overlay(503, SHELL, "#32769")];
    assert_eq!(listed(&pc, 503), None);
    assert_eq!((listed(&pc, 501), listed(&pc, 502).unwrap().pid), (None, 0));
    assert!(pc.backend().stack().unwrap().layers.iter().all(|layer| layer.surface != 501));
}

#[test]
fn a_console_host_beside_a_shell_means_a_terminal() {
    let pc = Pc::new();
    let parent = pc.look.target.pid;
    for (pid, file, expected) in [(20_000_001, "conhost.exe", false), (20_000_002, "PowerShell.exe", true)] {
        pc.sim.state().helpers.push(ProcessEntry { pid, parent, file: file.to_owned() });
        assert_eq!(pc.backend().app(parent).unwrap().hosts_terminal, expected);
    }
}

#[test]
fn a_covered_window_is_printed_or_else_has_a_gap_and_never_anothers_pixels() {
    let (black, stretched) =
        (Quirks { prints_black: true, ..Quirks::default() }, Quirks { stretched: true, ..Quirks::default() });
    for (quirks, has_gap) in [(Quirks::default(), false), (black, true), (stretched, true)] {
        let pc = Pc::with(quirks);
        let (other, bounds) = (pc.cover(), pc.window().bounds);
        // It is not solid, so the core does not count it as covering.
        let glass = Rect { width: 20, height: 20, ..bounds };
        pc.sim.state().overlays =
            vec![NativeWindow { see_through: true, bounds: glass, ..overlay(201, SHELL, "Glass") }];
        let framing = Framing { target: Some(pc.look.target), dialogs: true, popups: true, region: None };
        let picture = pc.desktop.picture(&framing).unwrap();
        assert_eq!((picture.image.area, picture.missing.contains(bounds.center())), (bounds, has_gap));
        assert_eq!(picture.missing.contains(Point { x: bounds.x, y: bounds.y }), has_gap);
        assert!(picture.image.rgb.chunks(3).all(|pixel| ![other.window as u8, 201].contains(&pixel[2])));
    }
}

#[test]
fn a_paste_waits_for_the_clipboard_and_puts_back_every_format() {
    let pc = Pc::new();
    let kept = vec![(format::DIB, Some(vec![1, 2])), (0xC123, Some(vec![3]))];
    pc.sim.state().clipboard = [kept.clone(), vec![(format::BITMAP, None)]].concat();
    pc.sim.state().clipboard_refusals = 3;
    assert_eq!(pc.type_into("Notes", "\t\n", None).unwrap().method, "paste");
    assert_eq!(pc.happened("text", "text"), ["😀\n😀\nend\t\n"]);
    assert_eq!(pc.sim.state().clipboard, kept);
}

#[test]
fn a_clipboard_that_cannot_be_put_back_is_left_alone() {
    for contents in [(0xC123, None), (0x200, Some(vec![1]))] {
        let pc = Pc::new();
        pc.sim.state().clipboard = vec![contents.clone()];
        assert_eq!(pc.type_into("Notes", "\t", None).unwrap_err().code, Code::Unsupported);
        assert_eq!(pc.sim.state().clipboard, [contents]);
    }
}

#[test]
fn a_disabled_window_is_not_clicked_through() {
    let pc = Pc::new();
    let (bounds, style) = (pc.window().bounds, style::VISIBLE | style::CAPTION | style::DISABLED);
    pc.sim.state().overlays = vec![NativeWindow { bounds, style, ..overlay(501, SHELL, "CabinetWClass") }];
    assert_eq!(pc.backend().surface_at(bounds.center()).unwrap().unwrap().window, Some(501));
}
