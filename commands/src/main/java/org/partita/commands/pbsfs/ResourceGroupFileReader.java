package org.partita.commands.pbsfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.partita.commands.command.CommandContext;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.error.InputLimit;
import org.partita.core.policy.BadLineException;
import org.partita.core.policy.FairshareTreeSpec;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.syntax.CommandFailure;
import org.partita.core.value.TextList;

/** Reads a resource_group file as a change to the attribute of that name. */
final class ResourceGroupFileReader {
    private ResourceGroupFileReader() {}

    static AttributeEdit read(CommandContext context, String path) {
        int maxBytes = InputLimit.FAIRSHARE_FILE_BYTES.max();
        try {
            byte[] bytes = context.readFileOrStdin(path, maxBytes + 1);
            InputLimit.FAIRSHARE_FILE_BYTES.check(bytes.length);
            List<String> lines = FairshareTreeSpec.parse(
                            new String(bytes, UTF_8).lines().toList())
                    .lines();
            if (lines.isEmpty()) {
                throw new CommandFailure(
                        1, path + ": it names nobody; to remove the tree, unset resource_group with qmgr");
            }
            return AttributeEdit.set(PolicyAttributes.RESOURCE_GROUP.name(), new TextList(lines).text());
        } catch (IOException e) {
            throw new CommandFailure(1, path + ": " + e.getMessage());
        } catch (BadLineException bad) {
            throw new CommandFailure(1, path + ": " + bad.getMessage());
        }
    }
}
