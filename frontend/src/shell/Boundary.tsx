import { Component, type ReactNode } from "react";
import { Page } from "../ui/Page";
import { Failure } from "../ui/ProblemNotice";

/** Keeps a fault in one screen from blanking the whole window. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    if (!this.state.error) return this.props.children;
    return (
      <Page title="This screen could not be shown" narrow>
        <Failure error={this.state.error} retry={() => this.setState({ error: undefined })} />
      </Page>
    );
  }
}
