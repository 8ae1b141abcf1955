package org.partita.server.config.command;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.Transaction;

/** Validates the server object. There is exactly one, so it can be neither created nor deleted. */
final class ServerConfigRules implements ConfigRules<Server> {
    private static final Pattern USER_AT_HOST =
            Pattern.compile("(?!.* [-+@])[^@]++(@[^@ ]++(?=@))?@\\*?[\\w.-]*(?<!@)");

    @Override
    public Server create(Transaction transaction, String name) {
        throw ErrorCode.INVALID_REQUEST.because("a cluster has one server");
    }

    @Override
    public List<String> check(Transaction transaction, Server before, Server after) {
        ClusterState state = transaction.state();
        Settings settings = after.settings();
        settings.find(Server.DEFAULT_QUEUE).ifPresent(queue -> {
            ConfigLookup.require(state, ObjectKind.QUEUE, queue);
            QueueConfigRules.refuseIfServerManaged(state, queue);
        });
        checkUserAtHostEntries(settings.list(Server.MANAGERS));
        checkUserAtHostEntries(settings.list(Server.OPERATORS));
        ResourceDefaultsValidator.check(state.catalog(), settings);
        return Stream.concat(
                        PowerConfigRules.check(state, before, after).stream(),
                        PolicyValidator.validate(state, before, after).stream())
                .toList();
    }

    @Override
    public List<String> prepareDelete(Transaction transaction, Server server, Actor actor) {
        throw ErrorCode.INVALID_REQUEST.because("the server cannot be deleted");
    }

    static void checkUserAtHostEntries(List<String> entries) {
        for (String entry : entries) {
            if (!USER_AT_HOST.matcher(entry).matches()) {
                throw ErrorCode.BAD_HOST.because("expected user@host or user@*, not " + entry);
            }
        }
    }
}
