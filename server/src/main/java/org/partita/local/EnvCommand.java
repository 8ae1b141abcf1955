package org.partita.local;

import org.partita.core.api.Api;
import org.partita.core.home.PbsConf;
import org.partita.core.link.ServerEndpoint;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "env",
        description = {"Prints the variables that point a shell at the cluster.", "Use it as: eval \"$(partita env)\""})
final class EnvCommand implements Runnable {
    @Mixin
    private HomeOption home = new HomeOption();

    @Override
    public void run() {
        PbsConf conf = PbsConf.read(home.existingHome().confFile());
        System.out.println("export PATH=" + ShellCommandLines.quote(conf.bin()) + ":\"$PATH\"");
        System.out.println("export " + PbsConf.FILE_VARIABLE + "=" + ShellCommandLines.quote(conf.file()));
        System.out.println(
                "export PBS_HOME=" + ShellCommandLines.quote(conf.home().root()));
        System.out.println("export PARTITA_URL=" + ShellCommandLines.quote(conf.url()));
        if (ServerEndpoint.isSecure(conf.url())) {
            System.out.println("export " + Api.CA_VARIABLE + "="
                    + ShellCommandLines.quote(conf.home().caFile()));
        }
    }
}
