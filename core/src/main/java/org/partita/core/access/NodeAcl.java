package org.partita.core.access;

import static org.partita.core.attribute.Attribute.settable;
import static org.partita.core.attribute.AttributeType.LIST;

import java.util.List;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Settings;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Owner;

/**
 * The access control lists that restrict a node to the jobs of certain users, groups or projects. A job must pass each
 * list that is set.
 */
public record NodeAcl(List<String> users, List<String> groups, List<String> projects) {
    public static final Attribute<List<String>> USERS =
            settable("acl_users", Acl.USERS, "If set, only these users' jobs run there");
    public static final Attribute<List<String>> GROUPS =
            settable("acl_groups", LIST, "If set, only the jobs of these groups' members run there");
    public static final Attribute<List<String>> PROJECTS =
            settable("acl_projects", LIST, "If set, only these projects' jobs run there");

    public static NodeAcl of(Settings settings) {
        return new NodeAcl(settings.list(USERS), settings.list(GROUPS), settings.list(PROJECTS));
    }

    public boolean isUnrestricted() {
        return users.isEmpty() && groups.isEmpty() && projects.isEmpty();
    }

    public boolean admits(JobSpec job) {
        return admits(job.owner(), job.project());
    }

    public boolean admits(Owner owner, String project) {
        return (users.isEmpty() || Acl.admitsUser(users, owner.user(), owner.host()))
                && (groups.isEmpty() || Acl.admits(groups, owner.groups(), owner.host()))
                && (projects.isEmpty() || Acl.admits(projects, List.of(project), owner.host()));
    }
}
