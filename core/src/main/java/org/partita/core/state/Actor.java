package org.partita.core.state;

import java.util.stream.Stream;

/** Who made a change. Its text is what events, the audit log and the API hold. */
public sealed interface Actor {
    Actor SERVER = new ByServer();

    String text();

    /** Reads stored text. A user name may itself contain an @, and the names of hosts and daemons cannot. */
    static Actor parse(String text) {
        int at = text.lastIndexOf('@');
        if (at >= 0) {
            return new ByUser(text.substring(0, at), text.substring(at + 1));
        }
        String name = text.substring(text.lastIndexOf(' ') + 1);
        return Stream.<Actor>of(new BySched(name), new BySchedPriv(name), new ByMom(name), new ByHook(name))
                .filter(daemon -> daemon.text().equals(text))
                .findFirst()
                .orElse(SERVER);
    }

    /** The sender of a request. */
    record ByUser(String user, String host) implements Actor {
        @Override
        public String text() {
            return user + "@" + host;
        }
    }

    /** The server, on its own initiative. */
    record ByServer() implements Actor {
        @Override
        public String text() {
            return "server";
        }
    }

    record BySched(String name) implements Actor {
        @Override
        public String text() {
            return "sched " + name;
        }
    }

    /** The import of the files in a scheduler's sched_priv. */
    record BySchedPriv(String name) implements Actor {
        @Override
        public String text() {
            return "sched_priv of " + name;
        }
    }

    record ByMom(String name) implements Actor {
        @Override
        public String text() {
            return "mom " + name;
        }
    }

    record ByHook(String name) implements Actor {
        @Override
        public String text() {
            return "hook " + name;
        }
    }
}
