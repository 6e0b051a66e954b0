//! What a window manager and a file manager would do, which Xvfb has not and xdotool cannot.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, InputFocus, MapState, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;
use x11rb::{COPY_FROM_PARENT, CURRENT_TIME};

use super::wait_until;

pub struct Manager {
    server: RustConnection,
    window: u32,
}

impl Manager {
    /// Gives the keyboard to the one window on `display`.
    pub fn focus(display: &str) -> Self {
        let server = x11rb::connect(Some(display)).unwrap().0;
        let windows = server.query_tree(server.setup().roots[0].root).unwrap().reply().unwrap().children;
        let is_shown = |window: &u32| {
            let attributes = server.get_window_attributes(*window).unwrap().reply();
            attributes.is_ok_and(|attributes| attributes.map_state == MapState::VIEWABLE)
        };
        let window = windows.into_iter().find(is_shown).unwrap();
        server.set_input_focus(InputFocus::PARENT, window, CURRENT_TIME).unwrap().check().unwrap();
        Self { server, window }
    }

    /// As a click on the cross in its title bar does.
    pub fn ask_to_close(&self) {
        self.send("WM_PROTOCOLS", [self.atom("WM_DELETE_WINDOW"), 0, 0, 0, 0]);
    }

    /// By version 5 of the XDND protocol.
    pub fn drop_file(&self, path: &Path) {
        let (server, source, list) =
            (&self.server, self.server.generate_id().unwrap(), self.atom("text/uri-list"));
        let (root, plain) = (server.setup().roots[0].root, CreateWindowAux::new());
        server
            .create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, COPY_FROM_PARENT, &plain)
            .unwrap();
        server.set_selection_owner(source, self.atom("XdndSelection"), CURRENT_TIME).unwrap();
        self.send("XdndEnter", [source, 5 << 24, list, 0, 0]);
        self.send("XdndPosition", [source, 0, 0, CURRENT_TIME, self.atom("XdndActionCopy")]);
        let mut request = None;
        wait_until("the window asks what is dropped", || {
            if let Some(Event::SelectionRequest(asked)) = server.poll_for_event().unwrap() {
                request = Some(asked);
            }
            request.is_some()
        });
        let (request, uri) = (request.unwrap(), format!("file://{}\r\n", path.display()));
        server
            .change_property8(PropMode::REPLACE, request.requestor, request.property, list, uri.as_bytes())
            .unwrap();
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: request.time,
            requestor: request.requestor,
            selection: request.selection,
            target: request.target,
            property: request.property,
        };
        server.send_event(false, request.requestor, EventMask::NO_EVENT, answer).unwrap();
        self.send("XdndDrop", [source, 0, CURRENT_TIME, 0, 0]);
    }

    fn atom(&self, name: &str) -> u32 {
        self.server.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom
    }

    fn send(&self, kind: &str, data: [u32; 5]) {
        let message = ClientMessageEvent::new(32, self.window, self.atom(kind), data);
        self.server.send_event(false, self.window, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    }
}
