package org.partita.commands.query;

import org.partita.client.http.ApiRequest;
import org.partita.core.api.Api;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Sched;
import org.partita.core.syntax.Arguments;
import org.partita.core.syntax.Option;
import org.partita.core.syntax.UsageError;

/** The -I option of the commands that concern one scheduler. */
public final class SchedOption {
    public static final Option OPTION =
            Option.withValue("-I", "sched_name", "The scheduler, instead of the default one");

    private SchedOption() {}

    public static String name(Arguments arguments) {
        String name = arguments.last(OPTION).orElse(Sched.DEFAULT);
        if (name.matches("\\.*")) {
            throw new UsageError("-I takes a scheduler's name");
        }
        return name;
    }

    public static String path(Arguments arguments) {
        return ApiRequest.memberPath(Api.collectionPath(ObjectKind.SCHED), name(arguments));
    }
}
