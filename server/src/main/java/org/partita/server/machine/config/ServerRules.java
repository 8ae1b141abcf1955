package org.partita.server.machine.config;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Step;

/** There is exactly one server. */
final class ServerRules implements Rules<Server> {
    private static final Pattern USER_AT_HOST =
            Pattern.compile("(?!.* [-+@])[^@]++(@[^@ ]++(?=@))?@\\*?[\\w.-]*(?<!@)");

    @Override
    public Class<Server> type() {
        return Server.class;
    }

    @Override
    public Server create(Step step, String name) {
        throw ErrorCode.INVALID_REQUEST.because("a cluster has one server");
    }

    @Override
    public Refusal unknown(ClusterState state, String name) {
        return ErrorCode.BAD_HOST.because("this server is " + state.server().name());
    }

    @Override
    public List<String> check(Step step, Server before, Server after) {
        Settings settings = after.settings();
        settings.find(Server.DEFAULT_QUEUE).ifPresent(queue -> Lookup.require(step.state(), Kind.QUEUE, queue));
        settings.find(Server.DEFAULT_QUEUE).ifPresent(queue -> QueueRules.refuseIfReserved(step.state(), queue));
        checkPeople(settings.list(Server.MANAGERS));
        checkPeople(settings.list(Server.OPERATORS));
        Defaults.check(
                step.state().catalog(),
                settings.resources(Server.RESOURCES_DEFAULT),
                settings.resources(Server.DEFAULT_CHUNK));
        return Stream.concat(
                        PowerRules.check(step.state(), before, after).stream(),
                        PolicyCheck.of(step.state(), before, after).stream())
                .toList();
    }

    @Override
    public List<String> prepareDelete(Step step, Server server, String actor) {
        throw ErrorCode.INVALID_REQUEST.because("the server cannot be deleted");
    }

    static void checkPeople(List<String> entries) {
        for (String entry : entries) {
            if (!USER_AT_HOST.matcher(entry).matches()) {
                throw ErrorCode.BAD_HOST.because("expected user@host or user@*, not " + entry);
            }
        }
    }
}
