"""A browser tab without the browser: it speaks Streamlit's protocol, so that thirty of them fit beside a server."""

import json
import time
from urllib.parse import urlencode

import requests
from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.sync.client import connect

PATIENCE = 120
"""Seconds of silence after which a run counts as lost."""


class Tab:
    """One visitor's connection. Each action returns once the page has run to its end."""

    def __init__(self, url, inspect):
        """`inspect` is shown the bytes of every message from the server."""
        self.url, self.inspect = url, inspect
        self.page = self.page_hash = self.query = self.session = ""
        self.elements, self.fragments, self.polls, self.errors = {}, {}, {}, []
        self.http = requests.Session()
        self.http.trust_env = False
        self.http.get(f"{url}/_stcore/health", timeout=PATIENCE)  # Brings the cookie that an upload needs.
        address = f"{url.replace('http', 'ws', 1)}/_stcore/stream"
        self.socket = connect(address, max_size=None, proxy=None, open_timeout=PATIENCE, ping_interval=None)

    def close(self):
        self.socket.close()
        self.http.close()

    def open(self, page="", **link):
        self.page, self.page_hash, self.query = page, "", urlencode(link)
        self._run()

    def widgets(self, *kinds):
        """The enabled widgets of these kinds, by key. Each comes with its kind."""
        found = (
            (kind, getattr(each, kind)) for each in self.elements.values() for kind in kinds if each.HasField(kind)
        )
        return {_key(w.id): (kind, w) for kind, w in found if not getattr(w, "disabled", False)}

    def set(self, widget, **value):
        """Give a widget a value, in the field of `WidgetState` that it uses."""
        self._run(WidgetState(id=widget.id, **value), fragment_id=self.fragments[widget.id])

    def trigger(self, component, event, value):
        events = json.dumps([{"event": event, "value": value}])
        state = WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{component.id}__events", json_trigger_value=events)
        self._run(state, fragment_id=self.fragments[component.id])

    def upload(self, widget, name, content):
        request = {"request_id": "upload", "file_names": [name], "session_id": self.session}
        self.socket.send(BackMsg(file_urls_request=request).SerializeToString())
        while not (message := self._receive()).HasField("file_urls_response"):
            pass
        [urls] = message.file_urls_response.file_urls
        token = {"X-Xsrftoken": self.http.cookies["_streamlit_xsrf"]}
        sent = self.http.put(
            self.url + urls.upload_url, files={"file": (name, content)}, headers=token, timeout=PATIENCE
        )
        sent.raise_for_status()
        file = {"name": name, "size": len(content), "file_id": urls.file_id, "file_urls": urls}
        self.set(widget, file_uploader_state_value={"uploaded_file_info": [file]})

    def poll(self):
        """Refresh a part of the page that has asked for it, when that is due. False if none has."""
        if not self.polls:
            return False
        fragment, interval = next(iter(self.polls.items()))
        time.sleep(interval)
        self._run(fragment_id=fragment, is_auto_rerun=True)
        return True

    def _run(self, *changed, **request):
        request |= {"page_script_hash": self.page_hash} if self.page_hash else {"page_name": self.page}
        request |= {"query_string": self.query, "widget_states": {"widgets": changed}}
        self.socket.send(BackMsg(rerun_script=request).SerializeToString())
        while True:
            message = self._receive()
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                return

    def _receive(self):
        received = self.socket.recv(PATIENCE)
        self.inspect(received)
        message = ForwardMsg.FromString(received)
        match message.WhichOneof("type"):
            case "new_session" if not message.metadata.run.fragment_ids:
                self.session = message.new_session.initialize.session_id or self.session
                self.elements, self.fragments, self.polls = {}, {}, {}
            case "navigation":
                self.page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "auto_rerun":
                self.polls[message.auto_rerun.fragment_id] = message.auto_rerun.interval
            case "page_not_found":
                self.errors.append(f"There is no page {self.page!r}.")
            case "delta" if message.delta.HasField("new_element"):
                element = self.elements[tuple(message.metadata.delta_path)] = message.delta.new_element
                self.fragments[getattr(getattr(element, element.WhichOneof("type")), "id", "")] = (
                    message.delta.fragment_id
                )
                if element.HasField("exception") or element.alert.format == Alert.ERROR:
                    self.errors.append(element.exception.message or element.alert.body)
        return message


def _key(widget_id):
    """The key that the page gave a widget, or else its whole id."""
    key = widget_id.split("-", 2)[2]
    return widget_id if key == "None" else key
