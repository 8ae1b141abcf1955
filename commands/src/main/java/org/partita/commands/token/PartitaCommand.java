package org.partita.commands.token;

import java.util.List;
import java.util.Map;
import org.partita.commands.client.Credential;
import org.partita.commands.client.Request;
import org.partita.commands.command.Call;
import org.partita.commands.command.Command;
import org.partita.commands.command.Next;
import org.partita.commands.syntax.Syntax;
import org.partita.commands.syntax.UsageError;
import org.partita.core.api.Api;

/** The subcommands of partita that act as the caller. */
public final class PartitaCommand implements Command {
    private static final Syntax SYNTAX = new Syntax(
            "partita",
            "Prints a new token that acts as you: in the REST API, and as " + Credential.TOKEN_VARIABLE
                    + " on a host with no agent.",
            "usage: partita token create\n",
            List.of());

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public Next run(Call call) {
        if (!call.arguments().operands().equals(List.of("token", "create"))) {
            throw new UsageError();
        }
        call.out()
                .line(call.server()
                        .json(Request.post(Api.TOKENS, Map.of()))
                        .required("token")
                        .asText());
        return Next.DONE;
    }
}
