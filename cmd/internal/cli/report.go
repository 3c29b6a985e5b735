package cli

import (
	"cmp"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/coppice/coppice/cmd/internal/report"
	"github.com/coppice/coppice/evolve/run"
	"github.com/coppice/coppice/persist"
)

const reportHelp = `Report shows a search or a study as one web page, which works offline and needs
neither the data nor any other program. It changes nothing in the run.

With --serve, the page follows a run that is still going. Only this machine can
see it, unless ADDR names another host than localhost. The address that is
printed then holds a random token, without which nothing is served.`

type reportCommand struct {
	path, output, serve, figures, pick string
	files                              outputs
}

func newReportCommand() *cobra.Command {
	c := &reportCommand{}
	cmd := &cobra.Command{
		Use:   "report RUN",
		Short: "Show a run as a web page, saved or live",
		Long:  reportHelp,
		Example: `  coppice report wine.coppice -o wine.html
  coppice report wine.coppice --serve 8080
  coppice report wine.coppice --figures paper`,
		Args: cobra.ExactArgs(1),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&c.output, "output", "o", "", "write the page to `FILE`, or - for stdout (default: named after the run, as in wine.report.html)")
	flags.StringVar(&c.serve, "serve", "", "serve the page at `ADDR`, a port or HOST:PORT, and keep it fresh")
	flags.StringVar(&c.figures, "figures", "", "write each figure into `FOLDER`, as SVG and as PNG")
	flags.StringVar(&c.pick, "pick", "", "show the network with this `ID` first, and write its figures (default: the default pick)")
	c.files.addFlag(cmd)
	return cmd
}

func (c *reportCommand) run(cmd *cobra.Command, args []string) error {
	if err := checkApart(cmd.Flags(), "serve", "output", "figures", "pick"); err != nil {
		return err
	}
	c.path = args[0]
	subject, err := c.read()
	if err != nil {
		return badInput(err)
	}
	if cmd.Flags().Changed("serve") {
		return c.listen(cmd)
	}
	c.files.sources = []string{c.path}
	c.files.protect(subject.Origin)
	built, err := report.Build(subject)
	if err != nil {
		return err
	}
	if c.output == "-" {
		if err := built.WriteHTML(cmd.OutOrStdout()); err != nil {
			return err
		}
	} else if c.output != "" || c.figures == "" {
		output := cmp.Or(c.output, strings.TrimSuffix(c.path, ".coppice")+".report.html")
		if err := checkExtension(output, "HTML", ".html", ".htm"); err != nil {
			return err
		}
		if err := c.files.write(output, built.WriteHTML); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s.\n", printable(output))
	}
	if c.figures != "" {
		return c.writeFigures(cmd, built)
	}
	return nil
}

func (c *reportCommand) read() (report.Subject, error) {
	snapshot, err := run.Read(c.path)
	if err != nil {
		return report.Subject{}, err
	}
	subject := report.Subject{Snapshot: snapshot, Path: c.path, Data: describeData(snapshot.Header), Ending: stopReason(snapshot)}
	if !snapshot.Exhaustive {
		subject.Data += ". Split " + snapshot.Split.Division.String()
	}
	if snapshot.Kind == persist.StudyRun {
		subject.Command, err = studyCommand(snapshot)
	} else {
		subject.Reached = describeProgress(snapshot)
	}
	if err == nil && c.pick != "" {
		subject.Chosen, err = choice{id: c.pick}.from(snapshot)
	}
	if err != nil {
		return subject, fmt.Errorf("%s: %w", c.path, err)
	}
	return subject, nil
}

func (c *reportCommand) writeFigures(cmd *cobra.Command, built *report.Report) error {
	views := built.Views()
	if len(views) == 0 {
		return badInputf("%s has no result to draw yet; let it go on, or resume it", c.path)
	}
	var files []outputFile
	for _, view := range views {
		stem := filepath.Join(c.figures, view.Name)
		writeSVG := func(w io.Writer) error {
			_, err := w.Write(view.SVG())
			return err
		}
		files = append(files, outputFile{stem + ".svg", writeSVG}, outputFile{stem + ".png", view.WritePNG})
	}
	if err := c.files.writeAll(c.figures, files); err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s into %s, as SVG and as PNG.\n", plural(len(views), "figure"), printable(c.figures))
	return nil
}

func (c *reportCommand) listen(cmd *cobra.Command) error {
	address, err := report.ParseAddress(c.serve)
	if err != nil {
		return badInputf("--serve: %w", err)
	}
	listener, err := net.Listen("tcp", address.String())
	if err != nil {
		return fmt.Errorf("%w; give --serve another port, or 0 for any that is free", err)
	}
	if !address.Private() {
		fmt.Fprintln(cmd.ErrOrStderr(), "Anyone with the address below can read the report, and it is not encrypted. An SSH tunnel to localhost would keep it private.")
	}
	_, address.Port, _ = net.SplitHostPort(listener.Addr().String())
	handler := report.NewServer(address, c.read)
	fmt.Fprintf(cmd.OutOrStdout(), "Serving %s at %s until Ctrl-C.\n", printable(c.path), handler.URL())
	server := http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	return server.Serve(listener)
}
