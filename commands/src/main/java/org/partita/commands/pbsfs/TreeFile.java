package org.partita.commands.pbsfs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import org.partita.commands.invocation.Invocation;
import org.partita.core.attribute.Edit;
import org.partita.core.error.Limit;
import org.partita.core.policy.BadLine;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.ShareTree;
import org.partita.core.syntax.Failure;
import org.partita.core.value.TextList;

/** Reads a resource_group file as a change to the attribute of that name. */
final class TreeFile {
    private TreeFile() {}

    static Edit read(Invocation invocation, String path) {
        int most = Limit.TREE_FILE_BYTES.most();
        try {
            byte[] bytes = path.equals("-") ? invocation.stdin().readNBytes(most + 1) : invocation.read(path, most + 1);
            Limit.TREE_FILE_BYTES.check(bytes.length);
            List<String> lines =
                    ShareTree.parse(new String(bytes, UTF_8).lines().toList()).lines();
            if (lines.isEmpty()) {
                throw new Failure(1, path + ": it names nobody; to remove the tree, unset resource_group with qmgr");
            }
            return Edit.set(PolicyAttributes.RESOURCE_GROUP.name(), new TextList(lines).text());
        } catch (IOException e) {
            throw new Failure(1, path + ": " + e.getMessage());
        } catch (BadLine bad) {
            throw new Failure(1, path + ": " + bad.getMessage());
        }
    }
}
